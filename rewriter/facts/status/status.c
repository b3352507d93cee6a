/* A variable is a status if anything, anywhere, gives it one. */
#include "facts/status/status.h"

#include "facts/link/link.h"
#include "facts/places/object.h"
#include "facts/writes/writes.h"

struct test test_of(const struct node *condition)
{
    struct test test = {.subject = node_bare(condition), .is_equality = true};
    const struct node *node = test.subject;
    bool is_equality = node->op == OP_EQUAL || node->op == OP_NOT_EQUAL;
    if (node->kind == NODE_BINARY && (is_equality || node->op == OP_LESS || node->op == OP_GREATER_EQUAL)) {
        bool is_left = node_bare(node->children[1])->has_value;
        const struct node *other = node_bare(node->children[is_left]);
        if (other->has_value && (is_equality || (is_left && other->value == 0)))
            test = (struct test){node_bare(node->children[!is_left]), other->value,
                                 node->op == OP_EQUAL || node->op == OP_GREATER_EQUAL, is_equality};
    }
    while (test.subject->kind == NODE_ASSIGN && test.subject->op == OP_NONE)
        test.subject = node_bare(test.subject->children[1]);
    return test;
}

enum { MAX_STATUS_DEPTH = 4 };

static bool is_status(struct project *project, const struct node *node, int depth);

static bool holds_status(struct project *project, const struct node *name, int depth)
{
    const struct symbol *variable = name->symbol;
    if (is_status(project, node_child(variable->definition, 0), depth))
        return true;
    FOR_EACH (struct write *, write, writes_of(project, name->unit, variable)->all)
        if (write->value ? is_status(project, write->value, depth)
                         : node_address_of(call_argument(write->at, ROLE_STATUS)) == write->target)
            return true;
    return false;
}

static bool returns_status(struct project *project, const struct node *call, int depth)
{
    if (call_known(call) || (call->symbol && call->symbol->is_system && g_strcmp0(call->type->alias, "cl_int") == 0))
        return call->type->size == sizeof(int32_t) && call->type->is_signed;
    FOR_EACH (struct node *, callee, link_callees(project, call))
        FOR_EACH_NODE (node, callee)
            if (node->kind == NODE_RETURN && is_status(project, node_child(node, 0), depth))
                return true;
    return false;
}

static bool shows_status(struct project *project, const struct node *node, int depth)
{
    node = node_bare(node);
    if (!node || !node->type || type_referent(node->type)->kind != TYPE_INTEGER ||
        depth++ > (int)settings_budget(project->settings, MAX_STATUS_DEPTH))
        return false;
    if (node->has_value)
        return span_is(node->spelling, "CL_SUCCESS");
    if (node->kind == NODE_CALL)
        return returns_status(project, node, depth);
    if (node->kind == NODE_CHOICE || (node->kind == NODE_BINARY && node->op == OP_BIT_OR))
        return is_status(project, node->children[1], depth);
    return (node->kind == NODE_NAME || node->kind == NODE_MEMBER) && node->symbol && holds_status(project, node, depth);
}

static bool is_status(struct project *project, const struct node *node, int depth)
{
    static const char question;
    if (!node)
        return false;
    const void *subject = node_variable(node) ? (const void *)node_variable(node) : node;
    void **slot = project_memo(project, (struct memo_key){&question, subject, NULL, depth});
    if (!*slot)
        *slot = GINT_TO_POINTER(1 + shows_status(project, node, depth));
    return *slot == GINT_TO_POINTER(2);
}

bool node_is_status(struct project *project, const struct node *node)
{
    return is_status(project, node, 0);
}

/* An event, a mapped pointer or an SVM pointer. */
static bool is_made_by_success(struct project *project, const struct node *node)
{
    if (type_referent(node->type)->kind != TYPE_POINTER)
        return false;
    const GPtrArray *values = flow_values(project, NULL, node);
    return type_is_event(node->type) || values_have(values, VALUE_MAPPING) || values_have(values, VALUE_SVM);
}

static bool names_success(const struct node *condition)
{
    return condition->kind == NODE_BINARY && (span_is(condition->children[0]->spelling, "CL_SUCCESS") ||
                                              span_is(condition->children[1]->spelling, "CL_SUCCESS"));
}

static bool test_on_success(struct project *project, const struct node *condition, bool *outcome)
{
    struct test test = test_of(condition);
    if (!test.subject->type || test.subject->has_value)
        return false;
    if (names_success(condition) || (test.constant <= 0 && node_is_status(project, test.subject))) {
        *outcome = test.holds_if_equal == (test.constant == 0);
        return true;
    }
    *outcome = !test.holds_if_equal;
    return test.is_equality && test.constant == 0 && is_made_by_success(project, test.subject);
}

bool outcome_on_success(struct project *project, const struct node *condition, bool *outcome)
{
    condition = node_unparen(condition);
    if (condition->kind == NODE_UNARY && condition->op == OP_NOT) {
        bool is_known = outcome_on_success(project, condition->children[0], outcome);
        *outcome = is_known && !*outcome;
        return is_known;
    }
    if (condition->kind != NODE_BINARY || (condition->op != OP_AND && condition->op != OP_OR))
        return test_on_success(project, condition, outcome);
    bool decisive = condition->op == OP_OR, left = false, right = false;
    bool has_left = outcome_on_success(project, condition->children[0], &left);
    bool has_right = outcome_on_success(project, condition->children[1], &right);
    bool is_decided = (has_left && left == decisive) || (has_right && right == decisive);
    *outcome = is_decided == decisive;
    return is_decided || (has_left && has_right);
}

bool call_is_meant_to_fail(const struct node *call)
{
    enum { FIRST_INVALID = -30, LAST_INVALID = -72 };
    const struct node *statement = node_statement(call);
    const struct node *test = statement ? node_child(statement->parent, node_position(statement) + 1) : NULL;
    FOR_EACH_NODE (node, node_is(test, NODE_IF) ? node_child(test, 1) : NULL)
        if (node->has_value && node->value <= FIRST_INVALID && node->value >= LAST_INVALID)
            return true;
    return false;
}
