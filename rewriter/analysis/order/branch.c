/* Three judges in turn: success, the guards of the start, and doubt. */
#include "analysis/order/branch.h"

#include "analysis/control/control.h"
#include "analysis/link/link.h"
#include "analysis/order/action.h"
#include "analysis/order/ordering.h"

struct guard {
    struct moment condition;
    bool outcome;
    bool is_switch;
};

/* A condition as a comparison with a constant. */
struct test {
    struct node *subject;
    int64_t constant;
    bool holds_if_equal;
    bool is_equality; /* else a sign test, which says the same about a status */
};

static struct test test_of(const struct node *condition)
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

static bool is_status(struct ordering *ordering, const struct node *node, int depth);

static bool receives_status(struct ordering *ordering, const struct node *reference, int depth)
{
    const struct node *user = node_user(reference);
    if (node_is(user, NODE_ASSIGN) && node_target(user) == reference)
        return is_status(ordering, user->children[1], depth);
    const struct node *call = node_address_of(user) ? node_user(user) : NULL;
    return call && node_bare(call_argument(call, ROLE_STATUS)) == user;
}

static bool holds_status(struct ordering *ordering, const struct node *name, int depth)
{
    const struct symbol *variable = name->symbol;
    if (is_status(ordering, node_child(variable->definition, 0), depth))
        return true;
    FOR_EACH (struct node *, reference, link_references(ordering->project, name->unit, variable))
        if (receives_status(ordering, reference, depth))
            return true;
    return false;
}

static bool returns_status(struct ordering *ordering, const struct node *call, int depth)
{
    if (call_known(call) ||
        (call->symbol && call->symbol->is_system && g_str_has_prefix(call->symbol->qualified, "cl")))
        return call->type->size == sizeof(int32_t) && call->type->is_signed;
    FOR_EACH (struct node *, callee, link_callees(ordering->project, call))
        FOR_EACH_NODE (node, callee)
            if (node->kind == NODE_RETURN && is_status(ordering, node_child(node, 0), depth))
                return true;
    return false;
}

/* Whether an integer is what an OpenCL call returned. */
static bool is_status(struct ordering *ordering, const struct node *node, int depth)
{
    node = node_bare(node);
    if (!node || !node->type || type_referent(node->type)->kind != TYPE_INTEGER || depth++ > MAX_STATUS_DEPTH)
        return false;
    if (node->has_value)
        return span_is(node->spelling, "CL_SUCCESS");
    if (node->kind == NODE_CALL)
        return returns_status(ordering, node, depth);
    if (node->kind == NODE_CHOICE || (node->kind == NODE_BINARY && node->op == OP_BIT_OR))
        return is_status(ordering, node->children[1], depth);
    return (node->kind == NODE_NAME || node->kind == NODE_MEMBER) && node->symbol &&
           holds_status(ordering, node, depth);
}

/* An event, a mapped pointer or an SVM pointer. */
static bool is_made_by_success(struct ordering *ordering, const struct node *node)
{
    if (type_referent(node->type)->kind != TYPE_POINTER)
        return false;
    const GPtrArray *values = flow_values(ordering->project, NULL, node);
    return type_is_event(node->type) || values_have(values, VALUE_MAPPING) || values_have(values, VALUE_SVM);
}

static bool names_success(const struct node *condition)
{
    return condition->kind == NODE_BINARY && (span_is(condition->children[0]->spelling, "CL_SUCCESS") ||
                                              span_is(condition->children[1]->spelling, "CL_SUCCESS"));
}

static bool test_on_success(struct ordering *ordering, const struct node *condition, bool *outcome)
{
    struct test test = test_of(condition);
    if (!test.subject->type || test.subject->has_value)
        return false;
    if (names_success(condition) || (test.constant <= 0 && is_status(ordering, test.subject, 0))) {
        *outcome = test.holds_if_equal == (test.constant == 0);
        return true;
    }
    *outcome = !test.holds_if_equal;
    return test.is_equality && test.constant == 0 && is_made_by_success(ordering, test.subject);
}

bool outcome_on_success(struct ordering *ordering, const struct node *condition, bool *outcome)
{
    condition = node_unparen(condition);
    if (condition->kind == NODE_UNARY && condition->op == OP_NOT) {
        bool is_known = outcome_on_success(ordering, condition->children[0], outcome);
        *outcome = is_known && !*outcome;
        return is_known;
    }
    if (condition->kind != NODE_BINARY || (condition->op != OP_AND && condition->op != OP_OR))
        return test_on_success(ordering, condition, outcome);
    bool decisive = condition->op == OP_OR, left = false, right = false;
    bool has_left = outcome_on_success(ordering, condition->children[0], &left);
    bool has_right = outcome_on_success(ordering, condition->children[1], &right);
    bool is_decided = (has_left && left == decisive) || (has_right && right == decisive);
    *outcome = is_decided == decisive;
    return is_decided || (has_left && has_right);
}

static void add_guard(struct ordering *ordering, GPtrArray *guards, struct guard guard)
{
    const struct node *node = guard.condition.node = node_unparen(guard.condition.node);
    bool ignored;
    if (node->kind == NODE_UNARY && node->op == OP_NOT) {
        add_guard(ordering, guards,
                  (struct guard){moment_beside(guard.condition, node->children[0]), !guard.outcome, guard.is_switch});
    } else if (node->kind == NODE_BINARY && node->op == (guard.outcome ? OP_AND : OP_OR)) {
        for (unsigned i = 0; i < 2; i++)
            add_guard(
                ordering, guards,
                (struct guard){moment_beside(guard.condition, node->children[i]), guard.outcome, guard.is_switch});
    } else if (!node->has_value && !test_on_success(ordering, node, &ignored)) {
        struct guard *copy = ARENA_NEW(ordering->arena, struct guard);
        *copy = guard;
        g_ptr_array_add(guards, copy);
    }
}

/* `if (x) return;` guards the rest of its block. */
static void add_early_exits(struct ordering *ordering, GPtrArray *guards, struct moment statement)
{
    const struct control *control = control_of(ordering->project, statement.activation->frame->function);
    for (unsigned i = 0; i < node_position(statement.node); i++) {
        const struct node *earlier = statement.node->parent->children[i];
        if (earlier->kind == NODE_IF && !control_completes(control, earlier->children[2]))
            add_guard(ordering, guards, (struct guard){.condition = moment_beside(statement, earlier->children[1])});
    }
}

GPtrArray *guards_of(struct ordering *ordering, struct moment start)
{
    GPtrArray *guards = arena_list(ordering->arena);
    for (struct moment at = start; at.node; at = moment_of_call(at)) {
        for (const struct node *part = at.node, *whole; (whole = part->parent); part = whole) {
            unsigned position = node_position(part), condition = whole->kind == NODE_IF;
            if ((whole->kind == NODE_IF || whole->kind == NODE_CHOICE || whole->kind == NODE_SWITCH) &&
                position > condition)
                add_guard(ordering, guards,
                          (struct guard){moment_beside(at, whole->children[condition]), position == condition + 1,
                                         whole->kind == NODE_SWITCH});
            else if (whole->kind == NODE_BLOCK)
                add_early_exits(ordering, guards, moment_beside(at, part));
        }
    }
    return guards;
}

/* Whether an expression has the same value whenever it is met: it reads no local that changes. */
static bool is_steady(struct ordering *ordering, struct moment at)
{
    FOR_EACH_NODE (node, at.node) {
        const struct node *origin = node_variable(node) ? moment_origin(ordering, moment_beside(at, node)).node : NULL;
        const struct symbol *variable = node_variable(origin);
        bool is_local = variable && variable->kind != SYMBOL_GLOBAL;
        FOR_EACH (struct node *, writer, is_local ? variable_writers(ordering, variable) : NULL)
            if (node_is_in_loop(writer) || writer->expansion.begin > origin->expansion.begin)
                return false;
        if (node->kind == NODE_CALL || (origin && !variable && !origin->has_value && node_is_in_loop(origin)))
            return false;
    }
    return true;
}

static bool are_alike(struct ordering *ordering, struct moment a, struct moment b)
{
    return location_of(ordering, a) == location_of(ordering, b) ||
           (a.activation == b.activation && nodes_alike(a.node, b.node));
}

static bool guard_decides(struct ordering *ordering, const struct guard *guard, struct moment condition, bool *outcome)
{
    struct test known = test_of(guard->condition.node), asked = test_of(condition.node);
    if (guard->is_switch || known.is_equality != asked.is_equality || !is_steady(ordering, condition) ||
        !are_alike(ordering, moment_beside(guard->condition, known.subject), moment_beside(condition, asked.subject)))
        return false;
    bool is_equal = guard->outcome == known.holds_if_equal;
    *outcome = asked.holds_if_equal == (is_equal && known.constant == asked.constant);
    return is_equal || known.constant == asked.constant;
}

static bool is_variable(const struct node *node)
{
    return node_variable(node) == node->symbol ? node->symbol && !node->has_value : node->kind == NODE_MEMBER;
}

static bool share_variable(struct ordering *ordering, struct moment a, struct moment b)
{
    FOR_EACH_NODE (x, a.node)
        FOR_EACH_NODE (y, is_variable(x) ? b.node : NULL)
            if (is_variable(y) &&
                location_of(ordering, moment_beside(a, x)) == location_of(ordering, moment_beside(b, y)))
                return true;
    return false;
}

/* The `if` or `?:` that a condition belongs to, or NULL. `outcome` becomes that of the whole condition. */
static const struct node *choice_of(const struct node *condition, bool *outcome)
{
    const struct node *user = condition->parent;
    for (; user->kind == NODE_PAREN || user->op == OP_NOT || user->op == OP_AND || user->op == OP_OR;
         user = user->parent)
        *outcome ^= user->op == OP_NOT;
    return user->kind == NODE_IF || user->kind == NODE_CHOICE ? user : NULL;
}

/* Whether an arm leaves its function, or a loop that orders commands. */
static bool skips_commands(struct ordering *ordering, const struct node *arm)
{
    FOR_EACH_NODE (node, arm) {
        const struct node *loop = node;
        while (loop && loop->kind != NODE_FOR && loop->kind != NODE_FOR_RANGE && loop->kind != NODE_WHILE &&
               loop->kind != NODE_DO)
            loop = loop->parent;
        bool leaves_loop = (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) && loop && !node_within(loop, arm);
        if (node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
            (leaves_loop && conduct_of(ordering, loop) & CONDUCT_ORDERS))
            return true;
    }
    return false;
}

static bool is_tested_again(struct ordering *ordering, struct moment condition, const struct node *choice)
{
    FOR_EACH_NODE (other, node_function(choice))
        if (other->kind == NODE_IF && other != choice && conduct_of(ordering, other) & CONDUCT_ORDERS &&
            share_variable(ordering, condition, moment_beside(condition, other->children[1])))
            return true;
    return false;
}

/* Whether a condition may record what has happened so far: it reads a flag, a field, a global or a call. */
static bool may_record_state(struct ordering *ordering, struct moment condition, bool counters_do)
{
    FOR_EACH_NODE (node, condition.node) {
        const struct symbol *variable = node->kind == NODE_NAME && !node->has_value ? node_variable(node) : NULL;
        if (node->kind == NODE_MEMBER || (variable && variable->kind == SYMBOL_GLOBAL) ||
            (node->kind == NODE_CALL && !(node->symbol && node->symbol->is_system)))
            return true;
        FOR_EACH (struct node *, writer, variable ? variable_writers(ordering, variable) : NULL)
            if (counters_do || writer->op == OP_NONE)
                return true;
    }
    return false;
}

static bool is_doubtful(struct ordering *ordering, const GPtrArray *guards, struct moment condition, bool outcome)
{
    const struct node *choice = choice_of(condition.node, &outcome);
    if (!choice)
        return false;
    unsigned conduct = conduct_of(ordering, choice);
    bool orders = conduct & CONDUCT_ORDERS;
    bool leaves = choice->kind == NODE_IF && skips_commands(ordering, choice->children[outcome ? 2 : 3]);
    FOR_EACH (struct guard *, guard, conduct || skips_commands(ordering, choice) ? guards : NULL)
        if (share_variable(ordering, condition, guard->condition))
            return true;
    return (orders || leaves) &&
           (may_record_state(ordering, condition, orders) || is_tested_again(ordering, condition, choice));
}

static bool is_decided(struct ordering *ordering, const GPtrArray *guards, struct moment condition, bool *outcome)
{
    struct test test = test_of(condition.node);
    struct moment subject = moment_origin(ordering, moment_beside(condition, test.subject));
    if (test.is_equality && (subject.node->has_value || node_address_of(subject.node))) {
        *outcome = test.holds_if_equal == (subject.node->has_value && subject.node->value == test.constant);
        return true;
    }
    if (test_on_success(ordering, condition.node, outcome))
        return true;
    /* A checking function is given the status. */
    if (subject.activation != condition.activation && test.constant == 0 && is_status(ordering, subject.node, 0)) {
        *outcome = test.holds_if_equal;
        return true;
    }
    FOR_EACH (struct guard *, guard, guards)
        if (guard_decides(ordering, guard, condition, outcome))
            return true;
    return false;
}

enum verdict judge_branch(struct ordering *ordering, const GPtrArray *guards, struct moment condition, bool outcome)
{
    bool decided;
    if (!condition.node->type || condition.node->has_value)
        return VERDICT_POSSIBLE;
    if (is_decided(ordering, guards, condition, &decided))
        return decided == outcome ? VERDICT_POSSIBLE : VERDICT_IMPOSSIBLE;
    return is_doubtful(ordering, guards, condition, outcome) ? VERDICT_DOUBTFUL : VERDICT_POSSIBLE;
}

enum verdict judge_switch(struct ordering *ordering, const GPtrArray *guards, struct moment statement)
{
    unsigned conduct = conduct_of(ordering, statement.node);
    return conduct & CONDUCT_ORDERS || (conduct && guards->len) ? VERDICT_DOUBTFUL : VERDICT_POSSIBLE;
}
