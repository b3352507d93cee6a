/* Follows the paths on which a creation has failed, knowing only which variables then hold an error. A program that
 * goes on to use the handle was given NULL, and must not be given the parent. */
#include "facts/link/link.h"
#include "facts/status/status.h"
#include "model/directive.h"
#include "model/handle.h"
#include "proofs/direct/steps.h"

#include <string.h>

enum { MOST_STEPS = 4000, MOST_CHECKERS = 3, MOST_HOLDERS = 8 };

struct failure {
    struct project *project;
    const struct local_slice *slice; /* NULL inside a function that is given the status */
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

/* Whether a failure rules out one outcome of a test. NDEBUG takes an assertion away. */
static bool rules_out(struct failure *failure, const struct point *point, unsigned errors)
{
    struct test test = test_of(point->node);
    const struct node *subject = handle_inside(test.subject);
    struct span place = point->node->expansion;
    if (test.constant != 0 || token_is(token_from(place.source, place.begin), "assert"))
        return false;
    if (is_error(failure, subject, errors))
        return test.holds_if_equal == (point->kind == POINT_TRUE);
    bool is_null = failure->slice && test.is_equality &&
                   (node_variable(subject) == failure->slice->handle || list_has(failure->slice->creations, subject));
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
    struct failure inner = {failure->project, .depth = failure->depth + 1};
    unsigned passed = 0;
    for (unsigned index = 0; index < function_parameter_count(callee); index++)
        if (is_error(failure, call_argument_at(call, index + call_has_receiver(call)), errors))
            passed |= bit_of(&inner, callee->children[index]->symbol, true);
    const struct control *control = passed ? control_of(failure->project, callee) : NULL;
    return control && !goes_on(&inner, control, (struct failing_point){control->entry, passed});
}

static bool is_operand(const struct local_slice *slice, const struct node *node)
{
    FOR_EACH (const struct operand *, operand, node->symbol == slice->handle ? slice->operands : NULL)
        if (operand->reference == node)
            return true;
    return false;
}

static bool ends_path(struct failure *failure, const struct point *point, unsigned errors)
{
    const struct local_slice *slice = failure->slice;
    if (point->kind == POINT_TRUE || point->kind == POINT_FALSE)
        return rules_out(failure, point, errors);
    if (point->kind != POINT_NODE)
        return false;
    if (slice && (list_has(slice->creations, point->node) || !node_within(point->node, variable_scope(slice->handle))))
        return true;
    return point->node->kind == NODE_CALL && is_fatal(failure, point->node, errors);
}

/* Whether a path may reach an operand, or return from a checker. */
static bool goes_on(struct failure *failure, const struct control *control, struct failing_point start)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof start);
    g_array_append_val(pending, start);
    for (unsigned index = 0; index < pending->len; index++) {
        struct failing_point at = g_array_index(pending, struct failing_point, index);
        const struct node *node = at.point->kind == POINT_NODE ? at.point->node : NULL;
        if (index >= settings_budget(failure->project->settings, MOST_STEPS) || node_is(node, NODE_UNSEEN) ||
            (failure->slice ? node && is_operand(failure->slice, node) : at.point == control->exit))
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

/* Whether the bindings throw, in every build. */
static bool has_exceptions(const struct unit *unit)
{
    static const char *const SWITCHES[] = {"CL_HPP_ENABLE_EXCEPTIONS", "__CL_ENABLE_EXCEPTIONS"};
    FOR_EACH (struct source *, source, unit->sources)
        for (size_t index = 0; index < G_N_ELEMENTS(SWITCHES); index++)
            FOR_EACH (const struct macro *, macro, source_macros_named(source, SWITCHES[index]))
                if (!macro->directive->within || macro->directive->within->is_guard)
                    return true;
    return false;
}

bool failure_may_reach_operand(struct project *project, const struct local_slice *slice, const struct node *creation)
{
    if (call_is_binding(creation) && has_exceptions(creation->unit))
        return false;
    const struct control *control = control_of(project, slice->function);
    struct failure failure = {.project = project, .slice = slice};
    unsigned errors = bit_of(&failure, node_variable(node_address_of(call_argument(creation, ROLE_STATUS))), true);
    const struct point *point = control_point(control, creation);
    return !point || goes_on(&failure, control, (struct failing_point){point, errors});
}
