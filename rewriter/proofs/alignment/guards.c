#include "proofs/alignment/guards.h"
#include "facts/values/values.h"
#include "proofs/alignment/multiple.h"

/* The condition that chooses a node as a branch, or NULL. */
static const struct node *condition_over(const struct node *branch, bool *holds)
{
    const struct node *choice = branch->parent;
    const unsigned condition = choice->kind == NODE_IF;
    *holds = node_position(branch) == condition + 1;
    return (choice->kind == NODE_IF || choice->kind == NODE_CHOICE) && node_position(branch) > condition
               ? choice->children[condition]
               : NULL;
}

/* A flag stands for the test that it was given. */
static const struct node *test_behind(struct project *project, const struct node *condition)
{
    const struct symbol *flag = node_variable(condition);
    bool is_kept = flag && flag->kind == SYMBOL_LOCAL && flag->definition && flag->definition->count &&
                   variable_is_fixed(project, condition->unit, flag) && !node_within(condition, flag->definition) &&
                   !node_variable(flag->definition->children[0]);
    return node_unparen(is_kept ? flag->definition->children[0] : condition);
}

static bool is_written_only_before(struct project *project, const struct symbol *variable, const struct node *test)
{
    const struct writes *writes = writes_of(project, test->unit, variable);
    FOR_EACH (const struct write *, write, writes->all)
        if (write->kind > WRITE_UPDATE || write->at->expansion.source != test->expansion.source ||
            write->at->expansion.end > test->expansion.begin)
            return false;
    return surely(writes->is_complete);
}

/* Whether an expression keeps the value that a test saw. A loop that comes back to a write comes to the test again. */
static bool is_steady(struct project *project, const struct node *subject, const struct node *test)
{
    FOR_EACH_NODE (node, subject) {
        bool is_id = node->kind == NODE_CALL && node->symbol && node->symbol->is_system &&
                     g_str_has_prefix(node->symbol->name, "get_");
        bool reads = node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE;
        if ((reads && !node_address_of(node_user(node))) || (node->kind == NODE_CALL && !is_id))
            return false;
        if (node->kind == NODE_NAME && node_variable(node) && !is_written_only_before(project, node->symbol, test))
            return false;
    }
    return true;
}

/* Whether an operand has every low bit that the subject has, as `(size_t)a | (size_t)b` has those of both. */
static bool has_bits_of(const struct node *operand, const struct node *subject)
{
    const bool is_address = subject->type->kind != TYPE_INTEGER;
    operand = is_address ? node_bare(operand) : node_unparen(operand);
    if (operand->kind == NODE_BINARY && operand->op == OP_BIT_OR)
        return has_bits_of(node_child(operand, 0), subject) || has_bits_of(node_child(operand, 1), subject);
    return nodes_alike(operand, subject);
}

/* What `subject` is a multiple of when a condition holds, or does not. */
static uint32_t implied_multiple(struct project *project, const struct node *condition, bool holds,
                                 const struct node *subject)
{
    const struct node *test = test_behind(project, condition), *left = node_child(test, 0),
                      *right = node_child(test, 1);
    if (test->op == OP_NOT)
        return implied_multiple(project, left, !holds, subject);
    if (test->kind != NODE_BINARY)
        return 1;
    if (test->op == (holds ? OP_AND : OP_OR)) {
        uint32_t first = implied_multiple(project, left, holds, subject);
        uint32_t second = implied_multiple(project, right, holds, subject);
        return MAX(first, second);
    }
    if ((test->op == OP_EQUAL || test->op == OP_NOT_EQUAL) && node_is_null(right))
        return implied_multiple(project, left, holds == (test->op == OP_NOT_EQUAL), subject);
    if (holds || !right->has_value || !has_bits_of(left, subject) || !is_steady(project, subject, test))
        return 1;
    if (test->op == OP_REMAINDER)
        return multiple_of_constant(right->value);
    return test->op == OP_BIT_AND ? multiple_of_constant(~right->value) : 1;
}

uint32_t guarded_multiple(struct project *project, const struct node *node)
{
    uint32_t most = 1;
    for (const struct node *branch = node; branch->parent; branch = branch->parent) {
        bool holds;
        const struct node *condition = condition_over(branch, &holds);
        uint32_t implied = condition ? implied_multiple(project, condition, holds, node) : 1;
        most = MAX(most, implied);
    }
    return most;
}
