/* The guards of a start come first, then the grounds for doubt. `judge_branch`, at the end, weighs them. */
#include "proofs/ordering/branch.h"

#include "facts/control/control.h"
#include "facts/status/status.h"
#include "facts/writes/writes.h"
#include "proofs/ordering/conduct.h"

struct premise {
    struct moment condition;
    bool outcome;
    bool is_switch;
    const GPtrArray *variables;
};

static bool is_variable(const struct node *node)
{
    return node_variable(node) == node->symbol ? node->symbol && !node->has_value : node->kind == NODE_MEMBER;
}

/* The locations (struct location) that an expression reads. */
static const GPtrArray *variables_of(struct project *project, struct moment expression)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, expression.activation, expression.node, 0});
    if (!*slot) {
        *slot = arena_list(project->arena);
        FOR_EACH_NODE (node, expression.node)
            if (is_variable(node) && !node_is(node->parent, NODE_MEMBER))
                list_add_once(*slot, location_of(project, moment_beside(expression, node)));
    }
    return *slot;
}

/* Gives what is to be said of the other outcome. */
static enum feasibility decide(struct project *project, struct moment condition, bool *outcome)
{
    struct test test = test_of(condition.node);
    struct moment subject = moment_origin(project, moment_beside(condition, test.subject));
    if (test.is_equality && (subject.node->has_value || node_address_of(subject.node))) {
        *outcome = test.holds_if_equal == (subject.node->has_value && subject.node->value == test.constant);
        return PATH_IMPOSSIBLE;
    }
    if (outcome_on_success(project, condition.node, outcome))
        return PATH_FAILING;
    /* A checking function is given the status. */
    *outcome = test.holds_if_equal;
    return subject.activation != condition.activation && test.constant == 0 && node_is_status(project, subject.node)
               ? PATH_FAILING
               : PATH_POSSIBLE;
}

static void add_guard(struct project *project, GPtrArray *guards, struct premise guard)
{
    const struct node *node = guard.condition.node = node_unparen(guard.condition.node);
    bool ignored;
    if (node->kind == NODE_UNARY && node->op == OP_NOT) {
        add_guard(project, guards,
                  (struct premise){moment_beside(guard.condition, node->children[0]), !guard.outcome,
                                   .is_switch = guard.is_switch});
    } else if (node->kind == NODE_BINARY && node->op == (guard.outcome ? OP_AND : OP_OR)) {
        for (unsigned i = 0; i < 2; i++)
            add_guard(project, guards,
                      (struct premise){moment_beside(guard.condition, node->children[i]), guard.outcome,
                                       .is_switch = guard.is_switch});
    } else if (!node->has_value && !outcome_on_success(project, node, &ignored)) {
        struct premise *copy = g_memdup2(&guard, sizeof guard);
        copy->variables = variables_of(project, guard.condition);
        g_ptr_array_add(guards, copy);
    }
}

static const GPtrArray *early_exits(struct project *project, const struct node *block)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, block, NULL, 0});
    if (*slot)
        return *slot;
    const struct control *control = control_of(project, node_function(block));
    *slot = arena_list(project->arena);
    for (unsigned i = 0; i < block->count; i++) {
        struct node *choice = block->children[i];
        bool ignored;
        if (choice->kind == NODE_IF && !control_completes(control, choice->children[2]) &&
            !outcome_on_success(project, choice->children[1], &ignored))
            g_ptr_array_add(*slot, choice);
    }
    return *slot;
}

/* `if (x) return;` guards the rest of its block. */
static void add_early_exits(struct project *project, GPtrArray *guards, struct moment statement)
{
    FOR_EACH (struct node *, earlier, early_exits(project, statement.node->parent))
        if (node_position(earlier) < node_position(statement.node))
            add_guard(project, guards, (struct premise){.condition = moment_beside(statement, earlier->children[1])});
}

GPtrArray *guards_of(struct project *project, struct moment start, bool is_pending)
{
    GPtrArray *guards = g_ptr_array_new_with_free_func(g_free);
    for (struct moment at = start; at.node; at = moment_of_call(at)) {
        for (const struct node *part = at.node, *whole; (whole = part->parent); part = whole) {
            unsigned position = node_position(part), condition = whole->kind == NODE_IF;
            if ((whole->kind == NODE_IF || whole->kind == NODE_CHOICE || whole->kind == NODE_SWITCH) &&
                position > condition)
                add_guard(project, guards,
                          (struct premise){moment_beside(at, whole->children[condition]), position == condition + 1,
                                           .is_switch = whole->kind == NODE_SWITCH});
            else if (whole->kind == NODE_BLOCK)
                add_early_exits(project, guards, moment_beside(at, part));
        }
    }
    struct node *blocking = call_argument(start.node, ROLE_BLOCKING);
    if (blocking && is_pending)
        add_guard(project, guards, (struct premise){.condition = moment_beside(start, node_bare(blocking))});
    bool outcome;
    FOR_EACH (struct premise *, guard, guards)
        if (!guard->is_switch && guard->condition.node->type &&
            decide(project, guard->condition, &outcome) != PATH_POSSIBLE && outcome != guard->outcome) {
            g_ptr_array_unref(guards);
            return NULL;
        }
    return guards;
}

/* Whether an expression has the same value whenever it is met: it reads no local that changes. */
static bool is_steady(struct project *project, struct moment at)
{
    FOR_EACH_NODE (node, at.node) {
        const struct node *origin = node_variable(node) ? moment_origin(project, moment_beside(at, node)).node : NULL;
        const struct symbol *variable = node_variable(origin);
        bool is_local = origin && variable && variable->kind != SYMBOL_GLOBAL;
        FOR_EACH (struct write *, write, is_local ? writes_of(project, origin->unit, variable)->all : NULL)
            if (node_is_in_loop(write->at) || write->at->expansion.begin > origin->expansion.begin)
                return false;
        if (node->kind == NODE_CALL || (origin && !variable && !origin->has_value && node_is_in_loop(origin)))
            return false;
    }
    return true;
}

static bool are_alike(struct project *project, struct moment a, struct moment b)
{
    return location_of(project, a) == location_of(project, b) ||
           (a.activation == b.activation && nodes_alike(a.node, b.node));
}

static bool guard_decides(struct project *project, const struct premise *guard, struct moment condition, bool *outcome)
{
    struct test known = test_of(guard->condition.node), asked = test_of(condition.node);
    if (guard->is_switch || known.is_equality != asked.is_equality || !is_steady(project, condition) ||
        !are_alike(project, moment_beside(guard->condition, known.subject), moment_beside(condition, asked.subject)))
        return false;
    bool is_equal = guard->outcome == known.holds_if_equal;
    *outcome = asked.holds_if_equal == (is_equal && known.constant == asked.constant);
    return is_equal || known.constant == asked.constant;
}

/* What a condition belongs to. `outcome` becomes that of the whole condition. */
static const struct node *tester_of(const struct node *condition, bool *outcome)
{
    const struct node *user = condition->parent;
    for (; user->kind == NODE_PAREN || user->op == OP_NOT || user->op == OP_AND || user->op == OP_OR;
         user = user->parent)
        *outcome ^= user->op == OP_NOT;
    return user;
}

/* Likewise, if that is an `if` or a `?:`; else NULL. */
static const struct node *choice_of(const struct node *condition, bool *outcome)
{
    const struct node *user = tester_of(condition, outcome);
    return user->kind == NODE_IF || user->kind == NODE_CHOICE ? user : NULL;
}

/* Whether an arm leaves a function that does more than read and write, or a loop that orders commands. */
static bool skips_commands(struct project *project, const struct node *arm)
{
    FOR_EACH_NODE (node, arm) {
        const struct node *loop = node;
        while (loop && loop->kind != NODE_FOR && loop->kind != NODE_FOR_RANGE && loop->kind != NODE_WHILE &&
               loop->kind != NODE_DO)
            loop = loop->parent;
        bool leaves_loop = (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) && loop && !node_within(loop, arm);
        bool jumps = node->kind == NODE_RETURN || node->kind == NODE_GOTO;
        if ((jumps && conduct_of(project, node_function(arm)) & ~CONDUCT_ACCESSES) ||
            (leaves_loop && conduct_of(project, loop) & CONDUCT_ORDERS))
            return true;
    }
    return false;
}

/* The `if` statements of a function that hold a command which orders others. */
static const GPtrArray *ordering_choices(struct project *project, const struct node *function)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, function, NULL, 0});
    if (!*slot) {
        *slot = arena_list(project->arena);
        FOR_EACH_NODE (node, function)
            if (node->kind == NODE_IF && conduct_of(project, node) & CONDUCT_ORDERS)
                g_ptr_array_add(*slot, node);
    }
    return *slot;
}

static bool is_tested_again(struct project *project, struct moment condition, const struct node *choice)
{
    FOR_EACH (struct node *, other, ordering_choices(project, node_function(choice)))
        if (other != choice && lists_meet(variables_of(project, condition),
                                          variables_of(project, moment_beside(condition, other->children[1]))))
            return true;
    return false;
}

/* Whether a condition may record what has happened so far: it reads a flag, a field, a global or a call. */
static bool may_record_state(struct project *project, struct moment condition, bool counters_do)
{
    FOR_EACH_NODE (node, condition.node) {
        const struct symbol *variable = node->kind == NODE_NAME && !node->has_value ? node_variable(node) : NULL;
        if (node->kind == NODE_MEMBER || (variable && variable->kind == SYMBOL_GLOBAL) ||
            (node->kind == NODE_CALL && !(node->symbol && node->symbol->is_system)))
            return true;
        FOR_EACH (struct write *, write, variable ? writes_of(project, node->unit, variable)->all : NULL)
            if (counters_do || write->kind != WRITE_UPDATE)
                return true;
    }
    return false;
}

/* What can be said of an outcome wherever the walk began. */
struct ruling {
    enum feasibility verdict;
    bool matters; /* it is open, and leads to or past something that a walk sees */
};

static struct ruling rule_on(struct project *project, struct moment condition, bool outcome)
{
    bool decided;
    enum feasibility otherwise = decide(project, condition, &decided);
    if (otherwise != PATH_POSSIBLE)
        return (struct ruling){decided == outcome ? PATH_POSSIBLE : otherwise, false};
    const struct node *choice = choice_of(condition.node, &outcome);
    if (!choice)
        return (struct ruling){PATH_POSSIBLE, false};
    unsigned conduct = conduct_of(project, choice);
    bool orders = conduct & CONDUCT_ORDERS;
    bool leaves = choice->kind == NODE_IF && skips_commands(project, choice->children[outcome ? 2 : 3]);
    bool is_doubtful = (orders || leaves) &&
                       (may_record_state(project, condition, orders) || is_tested_again(project, condition, choice));
    return (struct ruling){is_doubtful ? PATH_DOUBTFUL : PATH_POSSIBLE, conduct || skips_commands(project, choice)};
}

static bool names_parameter(const struct node *condition)
{
    FOR_EACH_NODE (node, condition)
        if (node->kind == NODE_NAME && node->symbol && node->symbol->kind == SYMBOL_PARAMETER)
            return true;
    return false;
}

/* Most conditions test a status, or choose between things that no walk sees, in whatever chain of calls. */
static enum standing standing_of(struct project *project, const struct node *condition)
{
    if (!condition->type || condition->has_value)
        return STANDING_IDLE;
    bool outcome = false, ignored = false;
    const struct node *choice = choice_of(condition, &ignored);
    const struct symbol *subject = node_variable(test_of(condition).subject);
    bool is_fixed = subject && subject->kind != SYMBOL_GLOBAL && variable_is_fixed(project, condition->unit, subject);
    enum standing standing = STANDING_OPEN;
    if (!is_fixed && !names_parameter(condition) && outcome_on_success(project, condition, &outcome))
        standing = outcome ? STANDING_HOLDS : STANDING_FAILS;
    else if (!is_fixed && !outcome_on_success(project, condition, &outcome) &&
             (!choice || (!conduct_of(project, choice) && !skips_commands(project, choice))))
        standing = STANDING_IDLE;
    return standing;
}

static enum feasibility weigh_branch(struct project *project, const GPtrArray *guards, struct moment condition,
                                     bool outcome, enum standing *standing)
{
    static const char question;
    *standing = *standing ? *standing : standing_of(project, condition.node);
    if (*standing != STANDING_OPEN)
        return *standing == STANDING_IDLE || outcome == (*standing == STANDING_HOLDS) ? PATH_POSSIBLE : PATH_FAILING;
    struct ruling **ruling = (struct ruling **)project_memo(
        project, (struct memo_key){&question, condition.activation, condition.node, outcome});
    if (!*ruling) {
        *ruling = ARENA_NEW(project->arena, struct ruling);
        **ruling = rule_on(project, condition, outcome);
    }
    enum feasibility verdict = (*ruling)->verdict;
    const GPtrArray *variables = (*ruling)->matters && guards->len ? variables_of(project, condition) : NULL;
    FOR_EACH (struct premise *, guard, variables ? guards : NULL) {
        bool decided;
        if (!lists_meet(variables, guard->variables))
            continue;
        if (guard_decides(project, guard, condition, &decided))
            return decided == outcome ? PATH_POSSIBLE : PATH_IMPOSSIBLE;
        verdict = PATH_DOUBTFUL;
    }
    return verdict;
}

/* A loop that runs while a pointer is set ends when the program clears it, with no call having failed. */
static bool ends_loop_over_pointer(const struct node *condition, bool outcome)
{
    enum node_kind kind = tester_of(condition, &outcome)->kind;
    return !outcome && (kind == NODE_FOR || kind == NODE_WHILE || kind == NODE_DO) &&
           type_referent(test_of(condition).subject->type)->kind == TYPE_POINTER;
}

enum feasibility judge_branch(struct project *project, const GPtrArray *guards, struct moment condition, bool outcome,
                              enum standing *standing)
{
    enum feasibility verdict = weigh_branch(project, guards, condition, outcome, standing);
    return verdict == PATH_FAILING && ends_loop_over_pointer(condition.node, outcome) ? PATH_DOUBTFUL : verdict;
}

enum feasibility judge_switch(struct project *project, const GPtrArray *guards, struct moment statement)
{
    unsigned conduct = conduct_of(project, statement.node);
    return conduct & CONDUCT_ORDERS || (conduct && guards->len) ? PATH_DOUBTFUL : PATH_POSSIBLE;
}
