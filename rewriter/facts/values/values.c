/* Follows values back through locals, parameters and arithmetic. */
#include "facts/values/values.h"

#include "facts/calls/calls.h"

enum { TRACE_STEPS = 64, CONSTANT_DEPTH = 600 };

static struct frame *sole_frame(struct project *project, const struct frame *frame, const struct node *node)
{
    if (frame && frame->function == node_function(node))
        return (struct frame *)frame;
    const GPtrArray *frames = node->unit->language == LANGUAGE_OPENCL ? NULL : flow_frames(project, node);
    return frames && frames->len == 1 ? frames->pdata[0] : NULL;
}

struct occurrence value_origin(struct project *project, const struct frame *frame, const struct node *node)
{
    struct occurrence at = {node_bare(node), node ? sole_frame(project, frame, node) : NULL};
    for (unsigned steps = settings_budget(project->settings, TRACE_STEPS); steps; steps--) {
        const struct symbol *symbol = node_variable(at.node);
        if (!symbol || symbol->kind == SYMBOL_GLOBAL || !symbol->definition || symbol->type->kind == TYPE_ARRAY ||
            !variable_is_fixed(project, at.node->unit, symbol))
            break;
        struct occurrence next = symbol->kind == SYMBOL_PARAMETER
                                     ? frame_argument(project, at.frame, symbol->definition)
                                     : (struct occurrence){node_child(symbol->definition, 0), at.frame};
        if (!next.node || next.node->kind == NODE_DEFAULT)
            break;
        at = (struct occurrence){node_bare(next.node), sole_frame(project, next.frame, next.node)};
    }
    return at;
}

struct constant {
    struct answer is_known;
    int64_t value;
};

static struct constant constant_at(struct project *project, struct occurrence at, unsigned depth);

static struct constant varying(const struct node *node)
{
    return (struct constant){answer_unknown(node_place(node), node && node->is_unsettled
                                                                  ? "another configuration gives it another value"
                                                                  : "its value is known only at run time"),
                             0};
}

static struct constant combine(const struct node *operation, enum operator_kind op, struct constant left,
                               struct constant right)
{
    struct constant result = {answer_and(left.is_known, right.is_known), left.value | right.value};
    bool fails = op == OP_ADD        ? __builtin_add_overflow(left.value, right.value, &result.value)
                 : op == OP_SUBTRACT ? __builtin_sub_overflow(left.value, right.value, &result.value)
                 : op == OP_MULTIPLY ? __builtin_mul_overflow(left.value, right.value, &result.value)
                                     : op != OP_BIT_OR;
    return fails ? varying(operation) : result;
}

static struct constant step_of(const struct node *step)
{
    return (struct constant){answer_of(true), step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT ? 1 : -1};
}

static struct constant left_by(struct project *project, struct frame *frame, const struct write *write, unsigned depth)
{
    if (write->kind > WRITE_UPDATE || node_unparen(write->target) != write->mention)
        return varying(write->mention);
    struct constant right =
        write->value ? constant_at(project, (struct occurrence){write->value, frame}, depth) : step_of(write->at);
    if (write->kind == WRITE_ASSIGN)
        return right;
    return combine(write->at, write->value ? write->at->op : OP_ADD,
                   constant_at(project, (struct occurrence){write->mention, frame}, depth), right);
}

static struct constant variable_constant(struct project *project, struct occurrence at, unsigned depth)
{
    const struct symbol *symbol = at.node->symbol;
    const struct reaching *reaching = value_reaching(project, at.node);
    if (!surely(reaching->is_known))
        return (struct constant){reaching->is_known, 0};
    if (symbol->type->kind == TYPE_REFERENCE && (symbol->kind == SYMBOL_LOCAL || !symbol->type->element->is_const))
        return varying(at.node);
    struct constant found = varying(at.node);
    if (reaching->has_start)
        found = constant_at(project,
                            symbol->kind == SYMBOL_PARAMETER
                                ? frame_argument(project, at.frame, symbol->definition)
                                : (struct occurrence){node_child(symbol->definition, 0), at.frame},
                            depth);
    bool is_first = !reaching->has_start;
    FOR_EACH (const struct write *, write, reaching->writes) {
        if (!is_first && !surely(found.is_known))
            break;
        struct constant here = left_by(project, at.frame, write, depth);
        found = is_first || !surely(here.is_known) || here.value == found.value ? here : varying(at.node);
        is_first = false;
    }
    return found;
}

static struct constant compute(struct project *project, struct occurrence at, unsigned depth)
{
    const struct node *node = at.node;
    struct occurrence first = {node_child(node, 0), at.frame}, second = {node_child(node, 1), at.frame};
    if (node->kind == NODE_NAME)
        return variable_constant(project, at, depth);
    if (node->kind == NODE_BINARY)
        return combine(node, node->op, constant_at(project, first, depth), constant_at(project, second, depth));
    if (node->op == OP_PRE_INCREMENT || node->op == OP_PRE_DECREMENT)
        return combine(node, OP_ADD, constant_at(project, first, depth), step_of(node));
    bool passes_on = node->kind == NODE_PAREN || (node->kind == NODE_CAST && node->type->size >= 4);
    return passes_on || node_is_step(node) ? constant_at(project, first, depth) : varying(node);
}

static bool fits(int64_t value, const struct type *type)
{
    type = type_referent(type);
    if (type->kind != TYPE_INTEGER || type->size >= 8)
        return true;
    int64_t range = (int64_t)1 << (8 * type->size);
    return type->is_signed ? -range / 2 <= value && value < range / 2 : 0 <= value && value < range;
}

/* A value that depends on itself, as in a loop, meets its own unfinished answer, which is unknown. */
static struct constant constant_at(struct project *project, struct occurrence at, unsigned depth)
{
    static const char question;
    if (!at.node || at.node->has_value || at.node->is_unsettled || !depth)
        return at.node && at.node->has_value ? (struct constant){answer_of(true), at.node->value} : varying(at.node);
    void **slot = project_memo(project, (struct memo_key){&question, at.node, at.frame, 0});
    if (!*slot) {
        struct constant *kept = *slot = ARENA_NEW(project->arena, struct constant);
        *kept = varying(at.node);
        struct constant found = compute(project, at, depth - 1);
        if (!surely(found.is_known) || fits(found.value, at.node->type))
            *kept = found;
    }
    return *(struct constant *)*slot;
}

struct answer value_constant(struct project *project, const struct frame *frame, const struct node *node,
                             int64_t *value)
{
    unsigned depth = settings_budget(project->settings, CONSTANT_DEPTH);
    struct occurrence at = {(struct node *)node, node && !node->has_value ? sole_frame(project, frame, node) : NULL};
    struct constant found = constant_at(project, at, depth);
    bool has_frames = node && !at.frame && !surely(found.is_known) && node->unit->language != LANGUAGE_OPENCL;
    const GPtrArray *frames = has_frames ? flow_frames(project, node) : NULL;
    FOR_EACH (struct frame *, each, frames) {
        struct constant here = constant_at(project, (struct occurrence){at.node, each}, depth);
        found = each == frames->pdata[0] || !surely(here.is_known) || here.value == found.value ? here : varying(node);
        if (!surely(found.is_known))
            break;
    }
    *value = found.value;
    return found.is_known;
}
