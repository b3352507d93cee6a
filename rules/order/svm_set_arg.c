/* An SVM pointer that is set as if it were a buffer. The fix makes three small edits: name, size and `&`. */
#include "edit/layout.h"
#include "edit/statement.h"
#include "facts/link/link.h"
#include "facts/values/values.h"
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
    if (!surely(value_constant(project, frame, call_argument(call, ROLE_INDEX), &index)))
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
    const struct type *type = type_referent(value_origin(project, frame, address).node->type);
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
    return value && is_spelled_out(value) ? arena_printf(arena, "*(void *const *)(%s)", layout_copy(value->spelling))
                                          : NULL;
}

static void fix_in_place(struct finding *finding, const struct node *call, const char *pointer)
{
    const struct node *size = call_argument(call, ROLE_SIZE), *value = call_argument(call, ROLE_VALUE);
    if (!call_is_binding(call))
        edit_replace(finding, call->name, "clSetKernelArgSVMPointer");
    span_replace_keeping_comments(finding, span_join(size->spelling, value->spelling), pointer);
}

/* Whether code does nothing but make a call and end the program if it fails. */
static bool only_makes(const struct node *code, const struct node *call)
{
    FOR_EACH_NODE (node, code) {
        bool is_other_call =
            node->kind == NODE_CALL && node != call &&
            (call_known(node) || (node->symbol && node->symbol->definition && !node_within(call, node)));
        bool jumps = node->kind == NODE_GOTO || (node->kind == NODE_RETURN && node_user(call) != node);
        if (is_other_call || jumps ||
            (node_target(node) && node->kind != NODE_VARIABLE &&
             !(code->kind != NODE_FUNCTION && node_within(node, call))))
            return false;
    }
    return true;
}

/* A macro or a function such as set_arg(kernel, 0, p) serves other arguments too, so this one use gives way to the
 * call. */
static void replace_use(struct finding *finding, const struct node *use, const struct node *kernel,
                        const struct node *index, const char *pointer)
{
    struct statement statement = statement_of(use);
    if (!is_spelled_out(kernel) || !is_spelled_out(index) || !type_is_handle(kernel->type, "_cl_kernel") ||
        !statement.span.source)
        return;
    const char *text = arena_printf(finding->arena, "clSetKernelArgSVMPointer(%s, %s, %s)",
                                    layout_copy(kernel->spelling), layout_copy(index->spelling), pointer);
    const char *checked = checked_like_neighbours(finding->arena, use, text);
    bool is_alone = statement.first == use ||
                    (!is_spelled_out(use) && statement.first == statement.last && only_makes(statement.first, use));
    if (is_spelled_out(use) && use->type->kind == TYPE_INTEGER)
        span_replace_keeping_comments(finding, use->spelling, text);
    else if (is_alone && !g_str_has_prefix(checked, text))
        statement_replace(finding, statement, checked);
}

/* The argument of a frame's own call that is passed straight on in a role; else NULL. */
static const struct node *passed_on(const struct frame *frame, const struct node *setter, enum role role)
{
    const struct symbol *parameter = node_variable(call_argument(setter, role));
    bool is_plain = parameter && parameter->kind == SYMBOL_PARAMETER && frame->call && !call_has_receiver(frame->call);
    return is_plain ? call_argument_at(frame->call, parameter->index) : NULL;
}

static void fix_wrapper_call(struct finding *finding, const struct frame *frame, const struct node *setter,
                             enum form_of_mistake mistake)
{
    const struct node *value = passed_on(frame, setter, ROLE_VALUE);
    const char *pointer = value ? pointer_text(finding->arena, value, mistake) : NULL;
    if (pointer && only_makes(frame->function, setter) &&
        call_argument_count(frame->call) == call_argument_count(setter) &&
        !node_has_effects(passed_on(frame, setter, ROLE_SIZE)))
        replace_use(finding, frame->call, passed_on(frame, setter, ROLE_KERNEL), passed_on(frame, setter, ROLE_INDEX),
                    pointer);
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
        replace_use(finding, call, call_argument(call, ROLE_KERNEL), call_argument(call, ROLE_INDEX), pointer);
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
        const struct node *given = value_origin(project, frame, value).node;
        struct finding *finding = report_at(pass, given, given);
        chain_add(pass->arena, finding->chain, node_place(call),
                  "it reaches this call, which other arguments go through too");
        fix_wrapper_call(finding, frame, call, mistake_in(project, frame, call));
        finding->advice = finding->edits->len ? NULL : "set it with clSetKernelArgSVMPointer";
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
        "Where a macro or a wrapper serves other arguments too, only its use for this pointer is replaced. One\n"
        "that does more than set the argument is reported and left as it is.\n",
    .apply = apply,
};
