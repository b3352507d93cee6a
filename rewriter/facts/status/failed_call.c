/* Follows the paths on which a call has failed, knowing only which variables then hold an error. */
#include "facts/status/failed_call.h"

#include "facts/control/control.h"
#include "facts/link/link.h"
#include "facts/status/status.h"
#include "facts/writes/writes.h"
#include "model/handle.h"

enum { MOST_STEPS = 4000, MOST_CHECKERS = 3, MOST_HOLDERS = 8 };

struct failure {
    struct project *project;
    const struct node *call;
    const struct held_handle *handle; /* whose uses are looked for; if NULL, a return is */
    bool must_end;                    /* so is any other way for the process to live on */
    const struct symbol *holders[MOST_HOLDERS];
    unsigned depth;
};

/* A point, and a bit for each holder that is known to hold an error after it. */
struct failing_point {
    const struct point *point;
    unsigned errors;
};

static unsigned bit_of(struct failure *failure, const struct symbol *variable, bool adds)
{
    for (unsigned index = 0; variable && index < MOST_HOLDERS; index++) {
        if (!failure->holders[index] && adds)
            failure->holders[index] = variable;
        if (failure->holders[index] == variable)
            return 1U << index;
    }
    return 0;
}

static bool is_error(struct failure *failure, const struct node *value, unsigned errors)
{
    value = node_bare(value);
    if (node_is(value, NODE_BINARY) && (value->op == OP_BIT_OR || value->op == OP_COMMA))
        return is_error(failure, value->children[1], errors) ||
               (value->op == OP_BIT_OR && is_error(failure, value->children[0], errors));
    return bit_of(failure, node_variable(value), false) & errors;
}

static unsigned errors_after(struct failure *failure, const struct node *node, unsigned errors)
{
    if (node->kind == NODE_VARIABLE || node->kind == NODE_ASSIGN) {
        const struct symbol *target = node->kind == NODE_VARIABLE ? node->symbol : node_variable(node->children[0]);
        bool is_copy = node->op == OP_NONE || node->op == OP_BIT_OR;
        if (is_copy && is_error(failure, node_child(node, node->kind == NODE_ASSIGN), errors))
            return errors | bit_of(failure, target, true);
        return node->op == OP_BIT_OR ? errors : errors & ~bit_of(failure, target, false);
    }
    if (node->kind == NODE_NAME && !node_is(node->parent, NODE_ASSIGN) && node_may_be_written(node))
        return errors & ~bit_of(failure, node->symbol, false);
    /* The program's own functions may use a global status for calls of theirs. */
    bool is_own_call = node->kind == NODE_CALL && !(node->symbol && node->symbol->is_system);
    for (unsigned index = 0; is_own_call && index < MOST_HOLDERS && failure->holders[index]; index++)
        errors &= failure->holders[index]->kind == SYMBOL_GLOBAL ? ~(1U << index) : ~0U;
    return errors;
}

/* Whether a failure rules out one outcome of a test. */
static bool rules_out(struct failure *failure, const struct point *point, unsigned errors)
{
    struct test test = test_of(point->node);
    const struct node *subject = handle_inside(test.subject);
    if (test.constant != 0)
        return false;
    if (is_error(failure, subject, errors))
        return test.holds_if_equal == (point->kind == POINT_TRUE);
    bool is_null = failure->handle && test.is_equality &&
                   (node_variable(subject) == failure->handle->variable || list_has(failure->handle->makers, subject));
    return is_null && test.holds_if_equal != (point->kind == POINT_TRUE);
}

static bool goes_on(struct failure *failure, const struct control *control, struct failing_point start);

/* Whether a call is given the error, and then never returns. */
static bool is_fatal(struct failure *failure, const struct node *call, unsigned errors)
{
    const GPtrArray *callees = link_callees(failure->project, call);
    if (!callees || callees->len != 1 || failure->depth >= settings_budget(failure->project->settings, MOST_CHECKERS))
        return false;
    const struct node *callee = callees->pdata[0];
    struct failure inner = {failure->project, call, .must_end = failure->must_end, .depth = failure->depth + 1};
    unsigned passed = 0;
    for (unsigned index = 0; index < function_parameter_count(callee); index++)
        if (is_error(failure, call_argument_at(call, index + call_has_receiver(call)), errors))
            passed |= bit_of(&inner, callee->children[index]->symbol, true);
    const struct control *control = passed ? control_of(failure->project, callee) : NULL;
    return control && !goes_on(&inner, control, (struct failing_point){control->entry, passed});
}

/* longjmp and a function that throws do not return either. */
static bool ends_process(struct project *project, const struct node *call, unsigned depth)
{
    static const char *const ENDS[] = {"exit", "_exit", "_Exit", "quick_exit", "abort", "terminate", "errx", NULL};
    if (call->symbol->is_system)
        return g_strv_contains(ENDS, call->symbol->name);
    const GPtrArray *callees =
        depth < settings_budget(project->settings, MOST_CHECKERS) ? link_callees(project, call) : NULL;
    FOR_EACH (const struct node *, callee, callees)
        FOR_EACH_NODE (node, callee)
            if (node->kind == NODE_THROW || (node->kind == NODE_CALL && call_never_returns(project, node) &&
                                             !ends_process(project, node, depth + 1)))
                return false;
    return callees && callees->len;
}

static bool is_under_test(struct failure *failure, const struct node *node)
{
    for (; node->parent && !node_within(failure->call, node); node = node->parent)
        FOR_EACH_NODE (part,
                       node->parent->kind == NODE_IF && node_position(node) > 1 ? node->parent->children[1] : NULL)
            if (bit_of(failure, node_variable(part), false))
                return true;
    return false;
}

/* An `exit` that is not under a test of the status may be the end of a run that worked. */
static bool may_live_on(struct failure *failure, const struct node *node)
{
    if (node->kind != NODE_CALL)
        return node->kind == NODE_THROW;
    if (call_never_returns(failure->project, node))
        return !is_under_test(failure, node) || !ends_process(failure->project, node, 0);
    return !is_under_test(failure, node) && (call_known(node) || !node->symbol || !node->symbol->is_system);
}

static bool is_looked_for(struct failure *failure, const struct control *control, const struct point *point)
{
    const struct node *node = point->kind == POINT_NODE ? point->node : NULL;
    if (node_is(node, NODE_UNSEEN))
        return true;
    if (failure->handle)
        return node && node->symbol == failure->handle->variable && list_has(failure->handle->uses, node);
    return point == control->exit || (node && failure->must_end && may_live_on(failure, node));
}

static bool ends_path(struct failure *failure, const struct point *point, unsigned errors)
{
    const struct held_handle *handle = failure->handle;
    if (point->kind == POINT_TRUE || point->kind == POINT_FALSE)
        return rules_out(failure, point, errors);
    if (point->kind != POINT_NODE)
        return false;
    if (handle &&
        (list_has(handle->makers, point->node) || !node_within(point->node, variable_scope(handle->variable))))
        return true;
    return point->node->kind == NODE_CALL && is_fatal(failure, point->node, errors);
}

/* Whether a path may reach what is looked for. */
static bool goes_on(struct failure *failure, const struct control *control, struct failing_point start)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof start);
    g_array_append_val(pending, start);
    for (unsigned index = 0; index < pending->len; index++) {
        struct failing_point at = g_array_index(pending, struct failing_point, index);
        if (index >= settings_budget(failure->project->settings, MOST_STEPS) ||
            (index > 0 && is_looked_for(failure, control, at.point)))
            return true;
        for (const struct edge *edge = at.point->next; edge; edge = edge->other) {
            const struct point *point = edge->point;
            struct failing_point next = {
                point, point->kind == POINT_NODE ? errors_after(failure, point->node, at.errors) : at.errors};
            if (g_hash_table_add(seen, GSIZE_TO_POINTER((gsize)point->index << MOST_HOLDERS | at.errors)) &&
                !ends_path(failure, point, at.errors))
                g_array_append_val(pending, next);
        }
    }
    return false;
}

static bool goes_on_after(struct failure *failure)
{
    const struct node *call = failure->call;
    const struct control *control = node_function(call) ? control_of(failure->project, node_function(call)) : NULL;
    const struct point *point = control ? control_point(control, call) : NULL;
    unsigned errors = bit_of(failure, node_variable(node_address_of(call_argument(call, ROLE_STATUS))), true);
    return !point || goes_on(failure, control, (struct failing_point){point, errors});
}

bool failure_may_reach(struct project *project, const struct node *call, const struct held_handle *handle)
{
    if (call_is_binding(call) && bindings_throw(call->unit))
        return false;
    return goes_on_after(&(struct failure){project, call, .handle = handle});
}

bool failure_ends_run(struct project *project, const struct node *call)
{
    return node_variable(node_address_of(call_argument(call, ROLE_STATUS))) &&
           !goes_on_after(&(struct failure){project, call, .must_end = true});
}
