/* Finds programs that have a way of their own around a failed creation, such as a copy of the region. That code would
 * become dead, and what it does is the maintainer's to judge. */
#include "facts/link/link.h"
#include "plan/obstacles.h"

enum branch { BRANCH_NONE, BRANCH_THEN, BRANCH_ELSE };

static enum branch opposite(enum branch branch)
{
    return branch == BRANCH_NONE ? branch : branch == BRANCH_THEN ? BRANCH_ELSE : BRANCH_THEN;
}

struct outcome {
    const struct node *call, *status, *handle;
};

static bool is_handle(const struct outcome *outcome, const struct node *node)
{
    if (node_is(node, NODE_ASSIGN))
        node = node_bare(node_child(node, 1));
    return node == outcome->call ||
           (outcome->handle && node &&
            (nodes_alike(node, outcome->handle) || (node->symbol && node->symbol == outcome->handle->symbol)));
}

/* The branch that a failed creation takes. */
static enum branch failing_branch(const struct outcome *outcome, const struct node *condition)
{
    condition = node_bare(condition);
    const struct node *left = node_child(condition, 0), *right = node_child(condition, 1);
    if (nodes_alike(condition, outcome->status))
        return BRANCH_THEN;
    if (is_handle(outcome, condition))
        return BRANCH_ELSE;
    if (node_is(condition, NODE_UNARY) && condition->op == OP_NOT)
        return opposite(failing_branch(outcome, left));
    if (!node_is(condition, NODE_BINARY))
        return BRANCH_NONE;
    enum branch found = failing_branch(outcome, left);
    found = found ? found : failing_branch(outcome, right);
    return condition->op == OP_EQUAL && (node_is_null(left) || node_is_null(right)) ? opposite(found) : found;
}

static const struct node *replacement_in(struct project *project, const struct node *region, bool follows_calls)
{
    FOR_EACH_NODE (node, region) {
        enum call_kind kind = call_kind(node);
        if (kind == CALL_CREATE_BUFFER || kind == CALL_CREATE_SLICE || kind == CALL_COPY)
            return node;
        FOR_EACH (const struct node *, callee,
                  follows_calls && node->kind == NODE_CALL ? link_callees(project, node) : NULL)
            if (replacement_in(project, callee, false))
                return node;
    }
    return NULL;
}

static bool ends_in_return(const struct node *statement)
{
    while (node_is(statement, NODE_BLOCK) && statement->count)
        statement = statement->children[statement->count - 1];
    return node_is(statement, NODE_RETURN);
}

static const struct node *replacement_after(struct project *project, const struct node *test, enum branch branch)
{
    const struct node *found = replacement_in(project, node_child(test, branch == BRANCH_THEN ? 2 : 3), true);
    if (branch == BRANCH_ELSE && ends_in_return(node_child(test, 2)) && node_is(test->parent, NODE_BLOCK))
        for (unsigned i = node_position(test) + 1; !found && i < test->parent->count; i++)
            found = replacement_in(project, test->parent->children[i], true);
    return found;
}

static const struct node *find_replacement(struct project *project, const struct node *call)
{
    const struct node *user = node_user(call), *statement = node_statement(call);
    struct outcome outcome = {call, node_address_of(call_argument(call, ROLE_STATUS)),
                              node_is(user, NODE_ASSIGN)     ? node_child(user, 0)
                              : node_is(user, NODE_VARIABLE) ? user
                                                             : NULL};
    for (const struct node *block = statement ? statement->parent : NULL; block; block = block->parent)
        for (unsigned i = 1; block->kind == NODE_TRY && node_within(call, block->children[0]) && i < block->count; i++)
            if (replacement_in(project, block->children[i], true))
                return replacement_in(project, block->children[i], true);
    for (const struct node *next = statement; next;
         next = node_is(next->parent, NODE_BLOCK) ? node_child(next->parent, node_position(next) + 1) : NULL) {
        enum branch branch = next->kind == NODE_IF ? failing_branch(&outcome, node_child(next, 1)) : BRANCH_NONE;
        if (branch)
            return replacement_after(project, next, branch);
        FOR_EACH_NODE (node, next == statement ? NULL : next)
            if (call_known(node))
                return NULL;
    }
    return NULL;
}

struct obstacle *recovers_from_failure(struct project *project, const struct site *site)
{
    FOR_EACH (const struct node *, call, site->calls) {
        const struct node *replacement = find_replacement(project, call);
        if (replacement)
            return obstacle_new(project->arena, "kept-recovery", node_place(replacement),
                                "remove the fallback, which offsets make needless",
                                "the program recovers from a failed creation in its own way");
    }
    return NULL;
}
