/* What a local variable holds at one place, where straight code shows it: the one assignment that reaches there,
 * or the steps of an argument counter. */
#include "facts/flow/builder.h"
#include "facts/link/link.h"
#include "model/token.h"

#include <string.h>

enum { TRACE_LIMIT = 64 };

struct history {
    GPtrArray *writes; /* the names that may be written, in the order of the tree */
    bool is_captured;
    bool has_hidden_write; /* in an inactive #if branch */
};

static bool is_method_call(const struct node *call, const struct node *receiver, const char *name)
{
    return node_is(call, NODE_CALL) && call_has_receiver(call) && call_argument_at(call, 0) == receiver &&
           (!name || strcmp(call->symbol->name, name) == 0);
}

static bool is_written(const struct node *name)
{
    const struct node *user = name->parent;
    /* No method of the bindings but assignment changes which object a handle means. */
    if (is_method_call(user, name, NULL) && call_is_binding(user))
        return is_method_call(user, name, "operator=") ||
               (is_method_call(user, name, "operator()") && !call_known(user) && node_may_be_written(user));
    return !(node_is(user, NODE_CALL) && call_is_twin(user)) && node_may_be_written(name);
}

static bool has_hidden_write(struct project *project, const struct node *function, const char *name)
{
    FOR_EACH (const struct span *, at, function ? link_hidden_mentions(project, name) : NULL) {
        const struct token *token = span_contains(function->expansion, *at) ? token_from(at->source, at->begin) : NULL;
        const struct token *before = token_previous(token), *after = token_next(token);
        if (!token_is(before, ".") && !token_is(before, "->") &&
            (token_is(before, "++") || token_is(after, "++") || token_is(after, "=") || token_is(after, "+=")))
            return true;
    }
    return false;
}

static const struct history *history_of(struct flow *flow, const struct unit *unit, const struct symbol *symbol)
{
    struct history *history = g_hash_table_lookup(flow->writes, symbol);
    if (history)
        return history;
    g_hash_table_insert(flow->writes, (void *)symbol, history = ARENA_NEW(flow->arena, struct history));
    const struct node *home = node_function(symbol->definition);
    history->has_hidden_write =
        symbol->type->kind == TYPE_INTEGER && has_hidden_write(flow->project, home, symbol->name);
    FOR_EACH (struct node *, name, link_references(flow->project, unit, symbol)) {
        history->is_captured |= node_function(name) != home;
        if (is_written(name)) {
            history->writes = history->writes ? history->writes : arena_list(flow->arena);
            g_ptr_array_add(history->writes, name);
        }
    }
    return history;
}

bool is_captured(struct flow *flow, const struct unit *unit, const struct symbol *symbol)
{
    return history_of(flow, unit, symbol)->is_captured ||
           (symbol->definition && node_is(symbol->definition->parent, NODE_LAMBDA));
}

static unsigned depth_of(const struct node *node)
{
    unsigned depth = 0;
    for (; node->parent; node = node->parent)
        depth++;
    return depth;
}

/* Moves both up until they are siblings, and gives their parent; NULL if one holds the other. */
static const struct node *climb_to_siblings(const struct node **a, const struct node **b)
{
    unsigned depth_a = depth_of(*a), depth_b = depth_of(*b);
    for (; depth_a > depth_b; depth_a--)
        *a = (*a)->parent;
    for (; depth_b > depth_a; depth_b--)
        *b = (*b)->parent;
    while (*a != *b && (*a)->parent != (*b)->parent) {
        *a = (*a)->parent;
        *b = (*b)->parent;
    }
    return *a == *b ? NULL : (*a)->parent;
}

static bool precedes(const struct node *a, const struct node *b)
{
    return climb_to_siblings(&a, &b) && node_position(a) < node_position(b);
}

static bool holds_jump(const struct node *root)
{
    FOR_EACH_NODE (node, root)
        if (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE)
            return true;
    return false;
}

static bool is_loop(const struct node *node)
{
    if (node->kind == NODE_DO)
        return !node_is_null(node_child(node, 1)) || holds_jump(node);
    return node->kind == NODE_WHILE || node->kind == NODE_FOR || node->kind == NODE_FOR_RANGE;
}

/* Whether a part runs exactly once each time that its parent does. */
static bool always_runs(const struct node *part)
{
    const struct node *parent = part->parent;
    unsigned position = node_position(part);
    switch (parent->kind) {
    case NODE_IF:
        return position < 2;
    case NODE_FOR:
    case NODE_CHOICE:
    case NODE_SWITCH:
        return position == 0;
    case NODE_BINARY:
        return position == 0 || (parent->op != OP_AND && parent->op != OP_OR);
    case NODE_SIZEOF:
    case NODE_TRY:
    case NODE_UNKNOWN:
        return false;
    default:
        return !is_loop(parent);
    }
}

enum relation { RUNS_BEFORE, NEVER_BEFORE, UNSURE };

static enum relation relate(const struct node *write, const struct node *use)
{
    const struct node *top = write, *use_top = use, *common = climb_to_siblings(&top, &use_top);
    if (!common)
        return NEVER_BEFORE;
    if (common->kind == NODE_CALL ||
        (common->kind == NODE_BINARY && common->op != OP_COMMA && common->op != OP_AND && common->op != OP_OR))
        return UNSURE;
    if (node_position(top) > node_position(use_top) || (common->kind == NODE_IF && node_position(top) == 2))
        return NEVER_BEFORE;
    for (const struct node *part = write; part != top; part = part->parent)
        if (!always_runs(part))
            return UNSURE;
    return always_runs(top) ? RUNS_BEFORE : UNSURE;
}

static const GPtrArray *labels_of(struct flow *flow, struct node *function)
{
    if (!g_hash_table_contains(flow->labels, function)) {
        GPtrArray *labels = table_list(flow->arena, flow->labels, function);
        FOR_EACH_NODE (node, function)
            if (node->kind == NODE_LABEL || node->kind == NODE_CASE)
                g_ptr_array_add(labels, node);
    }
    return g_hash_table_lookup(flow->labels, function);
}

static bool holds_any(const struct node *region, const GPtrArray *nodes)
{
    FOR_EACH (const struct node *, node, nodes)
        if (node_within(node, region))
            return true;
    return false;
}

/* Whether a loop or a jump can reach the use other than straight from the start. */
static bool has_other_way(struct flow *flow, const struct node *start, const struct node *use, const GPtrArray *writes)
{
    for (const struct node *outer = use; outer; outer = outer->parent)
        if (is_loop(outer) && holds_any(outer, writes) &&
            (!node_within(start, outer) || (outer->kind == NODE_FOR && node_within(start, outer->children[0]))))
            return true;
    FOR_EACH (const struct node *, label, labels_of(flow, node_function(use))) {
        if (!precedes(start, label) || !(precedes(label, use) || node_within(use, label)))
            continue;
        const struct node *choice = label;
        while (label->kind == NODE_CASE && choice->parent && choice->kind != NODE_SWITCH)
            choice = choice->parent;
        if (label->kind == NODE_LABEL || holds_any(choice, writes))
            return true;
    }
    return false;
}

/* The value that a write gives, if it is a plain assignment. */
static struct node *assigned_value(const struct node *name)
{
    const struct node *user = name->parent;
    if (node_is(user, NODE_ASSIGN) && user->op == OP_NONE && node_child(user, 0) == name)
        return node_child(user, 1);
    return is_method_call(user, name, "operator=") ? call_argument_at(user, 1) : NULL;
}

static bool step_of(const struct node *name, int64_t *step)
{
    const struct node *user = node_user(name), *amount = node_child(user, 1);
    if (node_is_step(user))
        *step = user->op == OP_PRE_INCREMENT || user->op == OP_POST_INCREMENT ? 1 : -1;
    else if (node_is(user, NODE_ASSIGN) && user->op == OP_ADD && amount->has_value &&
             amount->value == (int32_t)amount->value)
        *step = amount->value;
    else
        return false;
    return true;
}

/* The expression that a local was last given, or a parameter's own declaration; and its steps since. */
static struct node *last_given(struct flow *flow, const struct node *use, int64_t *steps)
{
    const struct symbol *symbol = node_is(use, NODE_NAME) ? use->symbol : NULL;
    if (!symbol || !symbol->definition || (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_PARAMETER))
        return NULL;
    const struct history *history = history_of(flow, use->unit, symbol);
    const GPtrArray *writes = history->writes;
    struct node *start = symbol->definition, *given = symbol->kind == SYMBOL_PARAMETER ? start : node_child(start, 0);
    int64_t step;
    if (history->has_hidden_write)
        return NULL;
    if (!writes || history->is_captured)
        return writes ? NULL : given;
    FOR_EACH (const struct node *, name, writes)
        if (!assigned_value(name) && !step_of(name, &step))
            return NULL;
    for (unsigned i = writes->len; i-- > 0;) {
        const struct node *name = writes->pdata[i];
        enum relation relation = relate(node_user(name), use);
        if (relation == UNSURE)
            return NULL;
        if (relation == RUNS_BEFORE && step_of(name, &step)) {
            *steps += step;
        } else if (relation == RUNS_BEFORE) {
            start = name->parent;
            given = assigned_value(name);
            break;
        }
    }
    return has_other_way(flow, start, use, writes) ? NULL : given;
}

struct node *reaching_value(struct flow *flow, const struct node *name)
{
    int64_t steps = 0;
    const struct history *history =
        name->symbol->kind == SYMBOL_LOCAL ? history_of(flow, name->unit, name->symbol) : NULL;
    return history && history->writes && !list_has(history->writes, name) ? last_given(flow, name, &steps) : NULL;
}

/* The argument for a parameter, if the frame has one call by name. */
static struct occurrence argument_for(const struct frame *frame, const struct node *parameter)
{
    const GPtrArray *callers = frame && frame->function == parameter->parent ? activation_of(frame)->callers : NULL;
    const struct occurrence *call = callers && callers->len == 1 ? callers->pdata[0] : NULL;
    if (!call || !call->node->symbol || call->node->symbol->name != frame->function->symbol->name)
        return (struct occurrence){0};
    struct node *argument = call_argument_at(call->node, node_position(parameter) + call_has_receiver(call->node));
    return (struct occurrence){argument, call->frame};
}

static struct frame *sole_frame(struct project *project, const struct frame *frame, const struct node *node)
{
    if (frame && frame->function == node_function(node))
        return (struct frame *)frame;
    const GPtrArray *frames = flow_frames(project, node);
    return frames->len == 1 ? frames->pdata[0] : NULL;
}

struct occurrence flow_trace(struct project *project, const struct frame *frame, const struct node *node)
{
    struct occurrence at = {node_bare(node), node ? sole_frame(project, frame, node) : NULL};
    for (unsigned steps = 0; steps < TRACE_LIMIT; steps++) {
        const struct symbol *symbol = node_variable(at.node);
        if (!symbol || symbol->kind == SYMBOL_GLOBAL || !symbol->definition ||
            history_of(project->flow, at.node->unit, symbol)->writes)
            break;
        struct occurrence next = symbol->kind == SYMBOL_PARAMETER ? argument_for(at.frame, symbol->definition)
                                                                  : beside(at, node_child(symbol->definition, 0));
        if (!next.node || next.node->kind == NODE_DEFAULT || symbol->type->kind == TYPE_ARRAY)
            break;
        at = (struct occurrence){node_bare(next.node), sole_frame(project, next.frame, next.node)};
    }
    return at;
}

static bool constant_at(struct project *project, struct occurrence at, unsigned depth, int64_t *value);

static bool variable_constant(struct project *project, struct occurrence at, unsigned depth, int64_t *value)
{
    int64_t steps = 0;
    struct node *given = at.node->symbol && at.node->symbol->type->kind == TYPE_REFERENCE && !at.node->type->is_const
                             ? NULL
                             : last_given(project->flow, at.node, &steps);
    struct occurrence from = node_is(given, NODE_VARIABLE) ? argument_for(at.frame, given) : beside(at, given);
    return constant_at(project, from, depth + 1, value) && !__builtin_add_overflow(*value, steps, value);
}

static bool binary_constant(struct project *project, struct occurrence at, unsigned depth, int64_t *value)
{
    int64_t left, right;
    enum operator_kind op = at.node->op;
    if ((op != OP_ADD && op != OP_SUBTRACT && op != OP_MULTIPLY && op != OP_BIT_OR) ||
        !constant_at(project, beside(at, node_child(at.node, 0)), depth + TRACE_LIMIT / 16, &left) ||
        !constant_at(project, beside(at, node_child(at.node, 1)), depth + TRACE_LIMIT / 16, &right))
        return false;
    *value = left | right;
    return op == OP_BIT_OR || !(op == OP_ADD        ? __builtin_add_overflow(left, right, value)
                                : op == OP_SUBTRACT ? __builtin_sub_overflow(left, right, value)
                                                    : __builtin_mul_overflow(left, right, value));
}

static bool constant_at(struct project *project, struct occurrence at, unsigned depth, int64_t *value)
{
    struct node *node = at.node;
    if (!node || depth > 2 * TRACE_LIMIT)
        return false;
    *value = node->value;
    if (node->has_value)
        return true;
    struct occurrence operand = beside(at, node_child(node, 0));
    if (node->kind == NODE_PAREN || (node->kind == NODE_CAST && node->type->size >= 4))
        return constant_at(project, operand, depth, value);
    if (node->kind == NODE_NAME)
        return variable_constant(project, at, depth, value);
    if (node->kind == NODE_BINARY)
        return binary_constant(project, at, depth, value);
    int64_t step = node->op == OP_PRE_INCREMENT ? 1 : node->op == OP_PRE_DECREMENT ? -1 : 0;
    return node_is_step(node) && constant_at(project, operand, depth, value) &&
           !__builtin_add_overflow(*value, step, value);
}

bool flow_constant(struct project *project, const struct frame *frame, const struct node *node, int64_t *value)
{
    if (!node || node->has_value || (frame && frame->function == node_function(node)))
        return constant_at(project, (struct occurrence){(struct node *)node, (struct frame *)frame}, 0, value);
    bool found = false;
    FOR_EACH (struct frame *, each, flow_frames(project, node)) {
        int64_t here;
        if (!constant_at(project, (struct occurrence){(struct node *)node, each}, 0, &here) ||
            (found && here != *value))
            return false;
        *value = here;
        found = true;
    }
    return found;
}
