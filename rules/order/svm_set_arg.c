/* An SVM pointer that is set as if it were a buffer. The fix makes three small edits: name, size and `&`. */
#include "edit/layout.h"
#include "edit/statement.h"
#include "facts/link/link.h"
#include "facts/status/quiet.h"
#include "facts/values/values.h"
#include "model/token.h"
#include "order/dialect.h"
#include "order/hazards.h"
#include "order/svm.h"
#include "proofs/insertion/insertion.h"
#include "proofs/ordering/svm_uses.h"

static const char *pointer_text(struct arena *arena, const struct node *value, enum form_of_mistake mistake)
{
    const struct node *pointer = mistake == MISTAKE_BY_ADDRESS ? node_address_of(value) : value;
    if (pointer)
        return expression_is_written(pointer) ? layout_copy(pointer->spelling) : NULL;
    return value && expression_is_written(value)
               ? arena_printf(arena, "*(void *const *)(%s)", layout_copy(value->spelling))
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
static bool only_makes(struct project *project, const struct node *code, const struct node *call)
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
    code = code->kind == NODE_FUNCTION ? function_body(code) : code;
    return is_quiet_on_success(project, code, code, call, 0);
}

/* A macro or a function such as set_arg(kernel, 0, p) serves other arguments too, so this one use gives way to the
 * call. */
static void replace_use(struct project *project, struct finding *finding, const struct node *use,
                        const struct node *kernel, const struct node *index, const char *pointer)
{
    struct statement statement = statement_of(use);
    if (!expression_is_written(kernel) || !expression_is_written(index) ||
        !type_is_handle(kernel->type, "_cl_kernel") || !statement.span.source)
        return;
    const char *text = arena_printf(finding->arena, "clSetKernelArgSVMPointer(%s, %s, %s)",
                                    layout_copy(kernel->spelling), layout_copy(index->spelling), pointer);
    const char *checked = checked_like_neighbours(project, use, text);
    bool is_alone = statement.first == use || (!expression_is_written(use) && statement.first == statement.last &&
                                               only_makes(project, statement.first, use));
    if (expression_is_written(use) && use->type->kind == TYPE_INTEGER)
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

static void fix_wrapper_call(struct project *project, struct finding *finding, const struct frame *frame,
                             const struct node *setter, enum form_of_mistake mistake)
{
    const struct node *value = passed_on(frame, setter, ROLE_VALUE);
    const char *pointer = value ? pointer_text(finding->arena, value, mistake) : NULL;
    if (pointer && only_makes(project, frame->function, setter) &&
        call_argument_count(frame->call) == call_argument_count(setter) &&
        !node_has_effects(passed_on(frame, setter, ROLE_SIZE)))
        replace_use(project, finding, frame->call, passed_on(frame, setter, ROLE_KERNEL),
                    passed_on(frame, setter, ROLE_INDEX), pointer);
}

static void fix(struct project *project, struct finding *finding, const struct node *call, enum form_of_mistake mistake)
{
    const struct node *size = call_argument(call, ROLE_SIZE), *value = call_argument(call, ROLE_VALUE);
    const char *pointer = pointer_text(finding->arena, value, mistake);
    if (!pointer || node_has_effects(size) || (call->symbol && !call->symbol->is_system))
        return;
    if (expression_is_written(call) && span_contains(call->spelling, call->name) && expression_is_written(size) &&
        expression_is_written(value))
        fix_in_place(finding, call, pointer);
    else
        replace_use(project, finding, call, call_argument(call, ROLE_KERNEL), call_argument(call, ROLE_INDEX), pointer);
}

/* Returns whether it may be fixed. */
static bool weigh_mistake(struct pass *pass, struct finding *finding, const struct node *call,
                          enum form_of_mistake mistake)
{
    struct answer is_safe =
        insertion_is_safe(pass->project, &(struct insertion){.function = "clSetKernelArgSVMPointer", .like = call});
    chain_refusal(finding, is_safe.doubt);
    if (mistake == MISTAKE_SUSPECTED)
        finding->level = LEVEL_NOTE;
    return surely(is_safe) && mistake != MISTAKE_SUSPECTED;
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
        if (weigh_mistake(pass, finding, call, common))
            fix(project, finding, call, common);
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
        if (weigh_mistake(pass, finding, call, mistake_in(project, frame, call)))
            fix_wrapper_call(project, finding, frame, call, mistake_in(project, frame, call));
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
    .explanation = "Some drivers refuse one in `clSetKernelArg`, and others crash at the launch. A wrapper that does\n"
                   "more than set the argument is only reported.\n"
                   "\n"
                   "```c\n"
                   "clSetKernelArg(kernel, 0, sizeof balances, &balances);  /* before */\n"
                   "clSetKernelArgSVMPointer(kernel, 0, balances);          /* after */\n"
                   "```\n",
    .apply = apply,
};
