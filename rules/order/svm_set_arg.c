/* An SVM pointer that is set as if it were a buffer. The fix makes three small edits: name, size and `&`. */
#include "analysis/link/link.h"
#include "edit/layout.h"
#include "edit/statement.h"
#include "model/token.h"
#include "order/dialect.h"
#include "order/hazards.h"
#include "order/svm.h"

enum form_of_mistake { MISTAKE_NONE, MISTAKE_BY_ADDRESS, MISTAKE_BY_VALUE };

static bool is_only_svm(const GPtrArray *values)
{
    FOR_EACH (struct value *, value, values)
        if (value->kind == VALUE_BUFFER || value->kind == VALUE_SLICE || value->kind == VALUE_ADDRESS)
            return false;
    return values_have(values, VALUE_SVM);
}

/* `size, pointer` is also how a value that lies in SVM is passed by copy. */
static bool wants_pointer(struct project *project, const struct frame *frame, const struct node *call)
{
    int64_t index;
    if (!flow_constant(project, frame, call_argument(call, ROLE_INDEX), &index))
        return false;
    const GPtrArray *kernels = kernels_of(project, frame, call_argument(call, ROLE_KERNEL));
    FOR_EACH (struct kernel *, kernel, kernels) {
        const struct kernel_parameter *parameter =
            index >= 0 && index < kernel->parameters->len ? kernel->parameters->pdata[index] : NULL;
        if (!parameter || (parameter->kind != PARAMETER_GLOBAL && parameter->kind != PARAMETER_CONSTANT))
            return false;
    }
    return kernels && kernels->len;
}

/* A struct that holds SVM pointers is passed by value, and rightly so. */
static bool points_at_pointer(struct project *project, const struct frame *frame, const struct node *address)
{
    const struct type *type = type_referent(flow_trace(project, frame, address).node->type);
    return type->element && type->element->kind == TYPE_POINTER && !type_is_memory(type->element);
}

static enum form_of_mistake mistake_in(struct project *project, const struct frame *frame, const struct node *call)
{
    const struct node *value = call_argument(call, ROLE_VALUE);
    if (is_only_svm(flow_values(project, frame, value)))
        return wants_pointer(project, frame, call) ? MISTAKE_BY_VALUE : MISTAKE_NONE;
    return points_at_pointer(project, frame, value) && is_only_svm(flow_pointees(project, frame, value))
               ? MISTAKE_BY_ADDRESS
               : MISTAKE_NONE;
}

static const char *pointer_text(struct arena *arena, const struct node *value, enum form_of_mistake mistake)
{
    const struct node *pointer = mistake == MISTAKE_BY_ADDRESS ? node_address_of(value) : value;
    if (pointer)
        return is_spelled_out(pointer) ? layout_copy(pointer->spelling) : NULL;
    return is_spelled_out(value) ? arena_printf(arena, "*(void *const *)(%s)", layout_copy(value->spelling)) : NULL;
}

static void fix_in_place(struct finding *finding, const struct node *call, const char *pointer)
{
    const struct node *size = call_argument(call, ROLE_SIZE), *value = call_argument(call, ROLE_VALUE);
    if (!call_is_binding(call))
        edit_replace(finding, call->name, "clSetKernelArgSVMPointer");
    span_replace_keeping_comments(finding, span_join(size->spelling, value->spelling), pointer);
}

/* A macro such as SET_ARG(kernel, 0, p) serves other arguments too, so this one invocation gives way to the call. */
static void fix_invocation(struct finding *finding, const struct node *call, const char *pointer)
{
    const struct node *kernel = call_argument(call, ROLE_KERNEL), *index = call_argument(call, ROLE_INDEX);
    struct statement statement = statement_of(call);
    if (call_is_binding(call) || !is_spelled_out(kernel) || !is_spelled_out(index))
        return;
    const char *text = arena_printf(finding->arena, "clSetKernelArgSVMPointer(%s, %s, %s)",
                                    layout_copy(kernel->spelling), layout_copy(index->spelling), pointer);
    if (is_spelled_out(call)) {
        span_replace_keeping_comments(finding, call->spelling, text);
        return;
    }
    const char *checked = statement.span.source ? checked_like_neighbours(finding->arena, call, text) : "";
    bool is_alone = statement.first == statement.last && !g_str_has_prefix(checked, text) && *checked;
    FOR_EACH_NODE (node, is_alone ? statement.first : NULL)
        is_alone &= node == call || !(call_known(node) || node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
                                      (node_target(node) && node->kind != NODE_VARIABLE && !node_within(node, call)));
    if (is_alone)
        statement_replace(finding, statement, checked);
}

static void fix(struct finding *finding, const struct node *call, enum form_of_mistake mistake)
{
    const struct node *size = call_argument(call, ROLE_SIZE), *value = call_argument(call, ROLE_VALUE);
    const char *pointer = pointer_text(finding->arena, value, mistake);
    if (!pointer || node_has_effects(size) || (call->symbol && !call->symbol->is_system))
        return;
    if (is_spelled_out(call) && span_contains(call->spelling, call->name) && is_spelled_out(size) &&
        is_spelled_out(value))
        fix_in_place(finding, call, pointer);
    else
        fix_invocation(finding, call, pointer);
}

static struct finding *report_at(struct pass *pass, const struct node *place, const struct node *value)
{
    const struct node *pointer = node_address_of(value) ? node_address_of(value) : value;
    return report(pass, node_place(place), "the SVM pointer %s is set with clSetKernelArg, which expects a buffer",
                  quote(pass, pointer, "here"));
}

/* Where only some of a wrapper's callers give it SVM, they are the ones to change. */
static void check_setter(struct pass *pass, const struct node *call)
{
    struct project *project = pass->project;
    const struct node *value = call_argument(call, ROLE_VALUE);
    const GPtrArray *frames = flow_frames(project, call);
    enum form_of_mistake common = frames && frames->len ? mistake_in(project, frames->pdata[0], call) : MISTAKE_NONE;
    FOR_EACH (struct frame *, frame, frames)
        common = mistake_in(project, frame, call) == common ? common : MISTAKE_NONE;
    if (common != MISTAKE_NONE) {
        struct finding *finding = report_at(pass, call, value);
        fix(finding, call, common);
        finding->advice = finding->edits->len ? NULL : "set it with clSetKernelArgSVMPointer";
        return;
    }
    FOR_EACH (struct frame *, frame, frames) {
        if (mistake_in(project, frame, call) == MISTAKE_NONE)
            continue;
        const struct node *given = flow_trace(project, frame, value).node;
        struct finding *finding = report_at(pass, given, given);
        chain_add(pass->arena, finding->chain, node_place(call),
                  "it reaches this call, which other arguments go through too");
        finding->advice = "set it with clSetKernelArgSVMPointer";
    }
}

static void apply(struct pass *pass)
{
    FOR_EACH (struct node *, call, svm_allocations(pass)->len ? link_known_calls(pass->project) : NULL)
        if (call_kind(call) == CALL_SET_ARGUMENT && call_argument(call, ROLE_VALUE) && call_argument(call, ROLE_SIZE))
            check_setter(pass, call);
}

const struct rule svm_set_arg = {
    .name = "svm-set-arg",
    .level = LEVEL_ERROR,
    .summary = "Give an SVM pointer to clSetKernelArgSVMPointer",
    .explanation =
        "`clSetKernelArg` takes the address of a `cl_mem`. Given an SVM pointer, some drivers return an error, and\n"
        "others take it for a buffer and crash at the launch.\n"
        "\n"
        "```c\n"
        "clSetKernelArg(kernel, 0, sizeof balances, &balances);  /* before */\n"
        "clSetKernelArgSVMPointer(kernel, 0, balances);          /* after */\n"
        "```\n"
        "\n"
        "A wrapper that other arguments go through as well is reported and left as it is.\n",
    .apply = apply,
};
