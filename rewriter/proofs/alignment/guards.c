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
    if (holds || !right->has_value || !nodes_alike(left, subject))
        return 1;
    if (test->op == OP_REMAINDER)
        return multiple_of_constant(right->value);
    return test->op == OP_BIT_AND ? multiple_of_constant(~right->value) : 1;
}

uint32_t guarded_multiple(struct project *project, const struct node *node)
{
    bool is_id = node->kind == NODE_CALL && node->symbol && node->symbol->is_system &&
                 g_str_has_prefix(node->symbol->name, "get_") && call_argument_count(node) == 1 &&
                 call_argument_at(node, 0)->has_value;
    if (!is_id &&
        !(node->kind == NODE_NAME && node_variable(node) && variable_is_fixed(project, node->unit, node->symbol)))
        return 1;
    uint32_t most = 1;
    for (const struct node *branch = node; branch->parent; branch = branch->parent) {
        bool holds;
        const struct node *condition = condition_over(branch, &holds);
        uint32_t implied = condition ? implied_multiple(project, condition, holds, node) : 1;
        most = MAX(most, implied);
    }
    return most;
}

static bool tests_address(const struct node *test)
{
    FOR_EACH_NODE (node, test) {
        if (node->kind != NODE_CAST || node->type->kind != TYPE_INTEGER ||
            node->children[0]->type->kind != TYPE_POINTER)
            continue;
        for (const struct node *user = node; user != test->parent; user = user->parent)
            if (user->op == OP_REMAINDER || user->op == OP_BIT_AND)
                return true;
    }
    return false;
}

bool is_under_address_test(struct project *project, const struct node *node)
{
    for (const struct node *branch = node; branch->parent; branch = branch->parent) {
        const struct node *condition = condition_over(branch, &(bool){false});
        if (condition && tests_address(test_behind(project, condition)))
            return true;
    }
    return false;
}
