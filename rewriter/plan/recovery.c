/* Finds programs that have a way of their own around a failed creation, such as a copy of the region. That code would
 * become dead, and what it does is the maintainer's to judge. */
#include "facts/link/link.h"
#include "facts/status/status.h"
#include "plan/obstacles.h"

/* The positions of an `if`'s arms. */
enum arm { ARM_NONE, ARM_THEN = 2, ARM_ELSE = 3 };

struct creation {
    const struct node *call, *status, *handle;
};

static bool is_handle(const struct creation *creation, const struct node *node)
{
    if (node_is(node, NODE_ASSIGN))
        node = node_bare(node_child(node, 1));
    return node == creation->call ||
           (creation->handle && node &&
            (nodes_alike(node, creation->handle) || (node->symbol && node->symbol == creation->handle->symbol)));
}

/* The arm that a failed creation takes. */
static enum arm failing_arm(const struct creation *creation, const struct node *condition)
{
    condition = node_bare(condition);
    if (condition->op == OP_NOT) {
        enum arm arm = failing_arm(creation, condition->children[0]);
        return arm == ARM_NONE ? arm : arm == ARM_THEN ? ARM_ELSE : ARM_THEN;
    }
    if (condition->op == OP_AND || condition->op == OP_OR) {
        enum arm arm = failing_arm(creation, condition->children[0]);
        return arm ? arm : failing_arm(creation, condition->children[1]);
    }
    struct test test = test_of(condition);
    if (nodes_alike(test.subject, creation->status))
        return test.holds_if_equal == (test.constant != 0) ? ARM_THEN : ARM_ELSE;
    return !is_handle(creation, test.subject) ? ARM_NONE : test.holds_if_equal ? ARM_THEN : ARM_ELSE;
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

static const struct node *replacement_after(struct project *project, const struct node *test, enum arm arm)
{
    const struct node *found = replacement_in(project, node_child(test, arm), true);
    if (arm == ARM_ELSE && ends_in_return(node_child(test, 2)) && node_is(test->parent, NODE_BLOCK))
        for (unsigned i = node_position(test) + 1; !found && i < test->parent->count; i++)
            found = replacement_in(project, test->parent->children[i], true);
    return found;
}

static const struct node *find_replacement(struct project *project, const struct node *call)
{
    const struct node *user = node_user(call), *statement = node_statement(call);
    struct creation creation = {call, node_address_of(call_argument(call, ROLE_STATUS)),
                                node_is(user, NODE_ASSIGN)     ? node_child(user, 0)
                                : node_is(user, NODE_VARIABLE) ? user
                                                               : NULL};
    for (const struct node *block = statement ? statement->parent : NULL; block; block = block->parent)
        for (unsigned i = 1; block->kind == NODE_TRY && node_within(call, block->children[0]) && i < block->count; i++)
            if (replacement_in(project, block->children[i], true))
                return replacement_in(project, block->children[i], true);
    for (const struct node *next = statement; next;
         next = node_is(next->parent, NODE_BLOCK) ? node_child(next->parent, node_position(next) + 1) : NULL) {
        enum arm arm = next->kind == NODE_IF ? failing_arm(&creation, node_child(next, 1)) : ARM_NONE;
        if (arm)
            return replacement_after(project, next, arm);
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
