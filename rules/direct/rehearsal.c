/* A small interpreter. Values are numbers and handles, or unknown. A branch on an unknown runs both ways, and the
 * project's own checking functions are entered. Whatever it does not know counts as an effect, which ends the run. */
#include "direct/rehearsal.h"

#include "direct/expression.h"
#include "facts/link/link.h"

enum { DEEPEST_CALL = 4 };

struct run {
    struct rehearsal *rehearsal;
    struct project *project;
    struct statement statement;
    enum outcome outcome;
    unsigned doubts; /* branches on an unknown around the node that is running */
    unsigned depth;  /* of calls */
    bool has_returned, may_have_returned;
    struct known result;
};

static const struct known UNKNOWN = {KNOWN_NOT, 0, NULL};

static struct known evaluate(struct run *run, const struct node *node);

static struct known number(int64_t value, struct slice *because)
{
    return (struct known){KNOWN_NUMBER, value, because};
}

static struct known stop(struct run *run, enum outcome outcome)
{
    if (run->outcome == OUTCOME_NOTHING)
        run->outcome = run->doubts ? OUTCOME_EFFECT : outcome;
    return UNKNOWN;
}

static const struct symbol *variable_of(const struct node *place)
{
    return node_is(place, NODE_VARIABLE) ? place->symbol : node_variable(place);
}

bool places_alike(const struct node *a, const struct node *b)
{
    return variable_of(a) ? variable_of(a) == variable_of(b) : nodes_alike(a, b);
}

static void learn(struct run *run, const struct node *place, struct known value)
{
    struct fact fact = {place, value};
    g_array_append_val(run->rehearsal->facts, fact);
}

static struct known recall(const struct run *run, const struct node *place)
{
    const GArray *facts = run->rehearsal->facts;
    for (unsigned index = facts->len; index-- > 0;)
        if (places_alike(g_array_index(facts, struct fact, index).place, place))
            return g_array_index(facts, struct fact, index).value;
    return UNKNOWN;
}

static struct known touch(struct run *run, struct known value)
{
    if (value.because)
        run->rehearsal->slice = value.because;
    return value;
}

static bool is_handle(struct known value)
{
    return value.kind == KNOWN_HANDLE || value.kind == KNOWN_HANDLE_OR_NULL;
}

static struct known truth(struct known value)
{
    if (value.kind == KNOWN_HANDLE || value.kind == KNOWN_HANDLE_ADDRESS || value.kind == KNOWN_NUMBER)
        return number(value.kind != KNOWN_NUMBER || value.number != 0, value.because);
    return UNKNOWN;
}

static struct known evaluate_place(struct run *run, const struct node *node)
{
    struct slice *slice = slice_named(run->rehearsal->slices, node);
    if (slice)
        return touch(run, (struct known){slice_exists_at(slice, node) ? KNOWN_HANDLE : KNOWN_HANDLE_OR_NULL, 0, slice});
    for (unsigned index = 0; index < node->count; index++) {
        struct known operand = evaluate(run, node->children[index]);
        if (operand.kind == KNOWN_HANDLE_ADDRESS && node->kind == NODE_UNARY)
            return (struct known){KNOWN_HANDLE_OR_NULL, 0, operand.because};
    }
    return node->type && node->type->is_volatile ? stop(run, OUTCOME_EFFECT) : touch(run, recall(run, node));
}

/* Whether nothing after the statement can see a variable. */
static bool is_temporary(const struct run *run, const struct symbol *variable)
{
    if (!variable || variable->kind == SYMBOL_GLOBAL || !variable->definition || variable->type->kind == TYPE_REFERENCE)
        return false;
    return run->depth > 0 ? node_function(variable->definition) != node_function(run->statement.first)
                          : statement_holds(run->statement, variable_scope(variable));
}

static struct known store(struct run *run, const struct node *node, const struct node *place, struct known value)
{
    struct known old = recall(run, place);
    if (!is_temporary(run, variable_of(place))) {
        if (value.kind != KNOWN_NUMBER || value.number != 0 || !value.because || run->depth > 0 ||
            place->kind == NODE_VARIABLE || !expression_is_pure(place) || !expression_text(place))
            return stop(run, OUTCOME_EFFECT);
        struct store made = {place, node, .is_conditional = run->doubts > 0};
        if (old.kind != KNOWN_NUMBER || old.number != 0 || old.because)
            g_array_append_val(run->rehearsal->stores, made);
    }
    learn(run, place, value);
    return value;
}

/* The handle may be given a slice or nothing. */
static struct known give_handle(struct run *run, struct slice *slice, const struct node *value)
{
    const struct node *inside = handle_inside(value);
    bool is_empty = !value || node_is_null(value) || (node_is(inside, NODE_LIST) && inside->count == 0) ||
                    (node_is(inside, NODE_CALL) && inside->symbol && inside->symbol->is_constructor &&
                     call_argument_count(inside) == 0);
    run->rehearsal->slice = slice;
    if (is_empty)
        return number(0, slice);
    return list_has(slice->creations, inside) ? evaluate(run, inside) : stop(run, OUTCOME_EFFECT);
}

static struct known assign(struct run *run, const struct node *node, const struct node *target,
                           const struct node *value)
{
    struct slice *slice = slice_named(run->rehearsal->slices, target);
    if (slice)
        return give_handle(run, slice, value);
    target = node_unparen(target);
    if (node_is_null(value) && target->kind == NODE_UNARY && is_handle(evaluate(run, target)))
        return number(0, NULL);
    struct known given = value ? evaluate(run, value) : UNKNOWN;
    if (node->kind != NODE_ASSIGN || node->op == OP_NONE)
        return store(run, node, target, given);
    if ((node->op != OP_BIT_OR && node->op != OP_ADD) || given.kind != KNOWN_NUMBER || given.number != 0 ||
        !expression_is_pure(target))
        return stop(run, OUTCOME_EFFECT);

    /* Adding a status that is always good changes nothing, and makes a later check of the sum a repetition. */
    struct known sum = recall(run, target);
    sum.because = sum.kind == KNOWN_NUMBER && !sum.because ? given.because : sum.because;
    learn(run, target, sum);
    return sum;
}

static struct known create(struct run *run, const struct node *call, struct slice *slice)
{
    const struct node *status = call_argument(call, ROLE_STATUS);
    if (run->doubts || run->depth || statement_of(call).first != run->statement.first)
        return stop(run, OUTCOME_EFFECT);
    if (node_address_of(status))
        store(run, call, node_address_of(status), number(0, slice));
    else if (status && !node_is_null(status) && !expression_text(status))
        return stop(run, OUTCOME_EFFECT);
    else if (status && !node_is_null(status))
        g_array_append_vals(run->rehearsal->stores, &(struct store){status, call, .is_pointer = true}, 1);
    return touch(run, (struct known){KNOWN_HANDLE, 0, slice});
}

static struct known enter(struct run *run, const struct node *call)
{
    const GPtrArray *callees = link_callees(run->project, call);
    const struct node *function = callees && callees->len == 1 ? callees->pdata[0] : NULL;
    unsigned receiver = call_has_receiver(call);
    if (!function || !function_body(function) || run->depth == DEEPEST_CALL || function->symbol->is_constructor)
        return stop(run, OUTCOME_EFFECT);
    for (unsigned index = 0; index < call_argument_count(call); index++) {
        struct known argument = evaluate(run, call_argument_at(call, index));
        if (index >= receiver && index - receiver < function_parameter_count(function))
            learn(run, function->children[index - receiver], argument);
    }
    struct run inner = {run->rehearsal, run->project,   run->statement,   run->outcome,
                        run->doubts,    run->depth + 1, .result = UNKNOWN};
    evaluate(&inner, function_body(function));
    run->outcome = inner.outcome;
    return inner.may_have_returned ? UNKNOWN : inner.result;
}

static struct known evaluate_call(struct run *run, const struct node *call)
{
    FOR_EACH (struct slice *, slice, run->rehearsal->slices)
        if (list_has(slice->creations, call))
            return create(run, call, slice);
    if (handle_inside(call) != call)
        return evaluate(run, handle_inside(call));
    if (assignment_target(call))
        return assign(run, call, assignment_target(call), assignment_value(call));
    if (call_kind(call) == CALL_RELEASE) {
        struct known handle = evaluate(run, call_argument(call, ROLE_MEMORY));
        return is_handle(handle) ? number(0, handle.because) : stop(run, OUTCOME_EFFECT);
    }
    if (!call->symbol || call->symbol->is_noreturn)
        return stop(run, call->symbol ? OUTCOME_LEAVES : OUTCOME_EFFECT);
    if (g_str_equal(call->symbol->name, "__builtin_expect"))
        return evaluate(run, call_argument_at(call, 0));
    bool is_text = call->symbol->is_constructor && g_str_has_prefix(call->type->name, "std::basic_string");
    return is_text || expression_is_accessor(call) ? evaluate_place(run, call) : enter(run, call);
}

/* Runs a node that may not run. What it learns is doubtful afterwards. */
static void evaluate_in_doubt(struct run *run, const struct node *node)
{
    GArray *facts = run->rehearsal->facts;
    unsigned before = facts->len;
    run->doubts++;
    evaluate(run, node);
    run->doubts--;
    run->may_have_returned |= run->has_returned;
    run->has_returned = false;
    for (unsigned index = before; index < facts->len; index++)
        g_array_index(facts, struct fact, index).value = UNKNOWN;
}

/* A program may find the end of its buffer by creating slices until one fails. `do { } while (0)` is no loop. */
static bool ends_a_loop(const struct node *jump, const struct node *branch)
{
    const struct node *target = jump;
    while (target && target->kind != NODE_FOR && target->kind != NODE_FOR_RANGE && target->kind != NODE_WHILE &&
           target->kind != NODE_DO && target->kind != NODE_SWITCH)
        target = target->parent;
    if (!target || node_within(target, branch) || target->kind == NODE_SWITCH || target->kind == NODE_FOR_RANGE)
        return false;
    const struct node *condition = target->children[target->kind != NODE_WHILE];
    return condition->kind == NODE_EMPTY || (condition->has_value && condition->value != 0);
}

/* A branch that is only taken after a failure may report it, clean up and leave, but not try something else. */
static void skip(struct run *run, const struct node *branch)
{
    FOR_EACH_NODE (node, branch) {
        enum call_kind kind = call_kind(node);
        bool cleans_up = kind == CALL_NONE || kind == CALL_RELEASE || kind == CALL_RELEASE_EVENT ||
                         kind == CALL_RELEASE_QUEUE || kind == CALL_QUERY_DEVICE || kind == CALL_QUERY_MEMORY ||
                         kind == CALL_FINISH || kind == CALL_UNMAP || kind == CALL_SVM_FREE;
        if (!cleans_up || node->kind == NODE_CONTINUE || (node->kind == NODE_BREAK && ends_a_loop(node, branch)))
            run->rehearsal->recovery = node;
    }
}

static struct known branch(struct run *run, const struct node *condition, const struct node *then,
                           const struct node *otherwise)
{
    struct known holds = truth(evaluate(run, condition));
    if (holds.kind != KNOWN_NUMBER) {
        evaluate_in_doubt(run, then);
        evaluate_in_doubt(run, otherwise);
        return UNKNOWN;
    }
    if (holds.because)
        skip(run, holds.number ? otherwise : then);
    return evaluate(run, holds.number ? then : otherwise);
}

static struct known evaluate_logical(struct run *run, const struct node *node)
{
    struct known left = truth(evaluate(run, node->children[0]));
    if (left.kind != KNOWN_NUMBER) {
        evaluate_in_doubt(run, node->children[1]);
        return UNKNOWN;
    }
    if (left.number == (node->op == OP_OR))
        return left;
    struct known right = truth(evaluate(run, node->children[1]));
    right.because = right.because ? right.because : left.because;
    return right;
}

static struct known evaluate_binary(struct run *run, const struct node *node)
{
    struct known left = evaluate(run, node->children[0]), right = evaluate(run, node->children[1]);
    if (node->op == OP_COMMA)
        return right;
    if ((node->op == OP_EQUAL || node->op == OP_NOT_EQUAL) &&
        (node_is_null(node->children[0]) || node_is_null(node->children[1]))) {
        left = truth(left);
        right = truth(right);
    }
    if (left.kind != KNOWN_NUMBER || right.kind != KNOWN_NUMBER)
        return UNKNOWN;
    struct slice *because = left.because ? left.because : right.because;
    switch (node->op) {
    case OP_EQUAL:
    case OP_NOT_EQUAL:
        return number((left.number == right.number) == (node->op == OP_EQUAL), because);
    case OP_LESS:
    case OP_GREATER_EQUAL:
        return number((left.number < right.number) == (node->op == OP_LESS), because);
    case OP_GREATER:
    case OP_LESS_EQUAL:
        return number((left.number > right.number) == (node->op == OP_GREATER), because);
    case OP_BIT_OR:
        return number(left.number | right.number, because);
    default:
        return UNKNOWN;
    }
}

static struct known evaluate_unary(struct run *run, const struct node *node)
{
    if (node_is_step(node))
        return stop(run, OUTCOME_EFFECT);
    if (node->op == OP_DEREFERENCE)
        return evaluate_place(run, node);
    struct known operand = evaluate(run, node->children[0]);
    if (node->op == OP_ADDRESS && is_handle(operand))
        return (struct known){KNOWN_HANDLE_ADDRESS, 0, operand.because};
    operand = node->op == OP_NOT ? truth(operand) : UNKNOWN;
    operand.number = !operand.number;
    return operand;
}

static struct known evaluate_each(struct run *run, const struct node *node)
{
    struct known last = UNKNOWN;
    for (unsigned index = 0; index < node->count; index++)
        last = evaluate(run, node->children[index]);
    return last;
}

static struct known leave_function(struct run *run, const struct node *node)
{
    if (run->depth == 0)
        return stop(run, OUTCOME_LEAVES);
    run->result = evaluate_each(run, node);
    run->has_returned = true;
    return UNKNOWN;
}

static struct known evaluate(struct run *run, const struct node *node)
{
    if (!node || run->outcome != OUTCOME_NOTHING || run->has_returned)
        return UNKNOWN;
    if (node->has_value && node->kind != NODE_VARIABLE)
        return number(node->value, NULL);
    switch (node->kind) {
    case NODE_EMPTY:
    case NODE_NUMBER:
    case NODE_STRING:
    case NODE_SIZEOF:
    case NODE_THIS:
    case NODE_DEFAULT:
        return UNKNOWN;
    case NODE_NAME:
    case NODE_MEMBER:
    case NODE_INDEX:
        return evaluate_place(run, node);
    case NODE_PAREN:
    case NODE_CAST:
    case NODE_BLOCK:
    case NODE_DECLARATION:
    case NODE_STATEMENTS:
        return evaluate_each(run, node);
    case NODE_VARIABLE:
        return assign(run, node, node, node_child(node, 0));
    case NODE_ASSIGN:
        return assign(run, node, node->children[0], node->children[1]);
    case NODE_UNARY:
        return evaluate_unary(run, node);
    case NODE_BINARY:
        return node->op == OP_AND || node->op == OP_OR ? evaluate_logical(run, node) : evaluate_binary(run, node);
    case NODE_CHOICE:
        return branch(run, node->children[0], node->children[1], node->children[2]);
    case NODE_IF:
        evaluate(run, node->children[0]);
        return branch(run, node->children[1], node->children[2], node->children[3]);
    case NODE_DO:
        return node_is_null(node->children[1]) ? evaluate(run, node->children[0]) : stop(run, OUTCOME_EFFECT);
    case NODE_CALL:
        return evaluate_call(run, node);
    case NODE_RETURN:
        return leave_function(run, node);
    default:
        return stop(run, node->kind == NODE_GOTO || node->kind == NODE_THROW ? OUTCOME_LEAVES : OUTCOME_EFFECT);
    }
}

static struct run begin(struct rehearsal *rehearsal, struct statement statement)
{
    const struct slice *any = rehearsal->slices->pdata[0];
    rehearsal->slice = NULL;
    rehearsal->recovery = NULL;
    return (struct run){.rehearsal = rehearsal, .project = any->pass->project, .statement = statement};
}

enum outcome rehearse(struct rehearsal *rehearsal, struct statement statement)
{
    struct run run = begin(rehearsal, statement);
    for (const struct node *node = statement.first; statement_holds(statement, node);
         node = node_after(node, node->parent))
        evaluate(&run, node);
    return run.outcome;
}

enum outcome rehearse_part(struct rehearsal *rehearsal, struct statement statement, const struct node *node)
{
    struct run run = begin(rehearsal, statement);
    evaluate(&run, node);
    return run.outcome;
}

bool rehearse_condition(struct rehearsal *rehearsal, struct statement statement)
{
    struct run run = begin(rehearsal, statement);
    const struct node *condition = statement.first->children[1];
    struct known holds = expression_is_pure(condition) ? truth(evaluate(&run, condition)) : UNKNOWN;
    skip(&run, statement.first->children[3]);
    return run.outcome == OUTCOME_NOTHING && holds.kind == KNOWN_NUMBER && holds.number && holds.because;
}
