/* Whether the handle can go. A sub-buffer keeps its parent alive and remembers which it is. So without it, the parent
 * must be named by the same words and be alive for as long as the handle lived. */
#include "edit/layout.h"
#include "edit/spelling.h"
#include "facts/calls/calls.h"
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "facts/status/quiet.h"
#include "facts/writes/writes.h"
#include "model/handle.h"
#include "proofs/direct/steps.h"
#include "proofs/offsets/pairing.h"

enum { MOST_STEPS = 20000 };

static bool is_call_on_handle(const struct local_slice *slice, const struct node *node)
{
    return call_kind(node) == CALL_RELEASE && node_variable(call_argument(node, ROLE_MEMORY)) == slice->handle;
}

/* `release(tile);`, `err |= release(tile);`, `CHECK(release(tile));` or `tile = NULL;` */
static bool only_drops(struct project *project, const struct local_slice *slice, const struct node *statement)
{
    const struct node *node = node_bare(statement), *release = NULL;
    if (node_variable(assignment_target(node)) == slice->handle)
        return !list_has(slice->creations, handle_inside(assignment_value(node)));
    if (node_is(node, NODE_ASSIGN) && node->op == OP_BIT_OR && node_variable(node->children[0]))
        node = node_bare(node->children[1]);
    if (is_call_on_handle(slice, node))
        return true;
    FOR_EACH_NODE (part, statement) {
        if (!span_equal(part->expansion, statement->expansion) || part->kind == NODE_GOTO ||
            (part->kind == NODE_ASSIGN) ||
            (part->place == PLACE_ARGUMENT && !release && !is_call_on_handle(slice, part)))
            return false;
        release = is_call_on_handle(slice, part) ? part : release;
    }
    if (!release || release->place != PLACE_ARGUMENT)
        return false;
    struct surroundings around = macros_around(project, release);
    return !around.acts && !around.stores && is_quiet_on_success(project, statement, statement, release, 0);
}

/* The same under `if (tile)`. */
static bool only_drops_if_held(struct project *project, const struct local_slice *slice, const struct node *statement)
{
    if (statement->kind != NODE_IF || statement->place != PLACE_FILE)
        return only_drops(project, slice, statement);
    const struct node *test = node_bare(statement->children[1]), *body = statement->children[2];
    if (test->op == OP_NOT_EQUAL && node_is_null(test->children[1]))
        test = test->children[0];
    if (node_variable(test) != slice->handle || statement->children[0]->kind != NODE_EMPTY ||
        statement->children[3]->kind != NODE_EMPTY)
        return false;
    bool is_block = body->kind == NODE_BLOCK && body->place == PLACE_FILE;
    for (unsigned index = 0; is_block && index < body->count; index++)
        if (!only_drops(project, slice, body->children[index]))
            return false;
    return is_block || only_drops(project, slice, body);
}

static bool is_deletable(const struct node *node)
{
    struct statement statement = statement_of(node);
    return statement.first == node && statement.last == node && node->parent->kind == NODE_BLOCK &&
           layout_starts_line(statement.span) && layout_ends_line(statement.span) &&
           !span_has_directive(statement.span);
}

/* The outermost statement around a reference that only releases or resets the handle. */
static struct node *drop_around(struct project *project, const struct local_slice *slice, const struct node *reference)
{
    struct node *statement = statement_of(reference).first, *outer = statement;
    if (!statement)
        return NULL;
    outer = node_is(outer->parent, NODE_BLOCK) && outer->parent->count <= 2 ? outer->parent->parent : outer->parent;
    if (node_is(outer, NODE_IF) && only_drops_if_held(project, slice, outer))
        statement = outer;
    return only_drops_if_held(project, slice, statement) && is_deletable(statement) ? statement : NULL;
}

static bool is_named(const struct node *parent)
{
    while (node_is(parent, NODE_MEMBER) || node_is(parent, NODE_INDEX))
        parent = parent->children[0];
    return node_is(parent, NODE_THIS) || (node_is(parent, NODE_NAME) && node_variable(parent));
}

struct lifetime {
    struct project *project;
    const struct local_slice *slice;
    const struct node *parent;
    const GPtrArray *drops;
    unsigned steps;
    bool is_set, is_spoilt; /* the walk began at a setter; the parent cannot stand in */
};

static bool may_release_parent(const struct lifetime *life, const struct node *call)
{
    struct project *project = life->project;
    if (call_kind(call) == CALL_RELEASE) {
        FOR_EACH (const struct value *, value, flow_values(project, NULL, call_argument(call, ROLE_MEMORY)))
            if (value->kind != VALUE_SLICE)
                return true;
        return false;
    }
    bool is_foreign =
        !call_known(call) && (!call->symbol || (!call->symbol->is_system && link_callees(project, call)->len == 0));
    return is_foreign || node_may_release(project, call);
}

static bool hides_parent(const struct node *parent, const struct node *variable)
{
    FOR_EACH_NODE (part, parent)
        if (part->symbol && part->symbol->name == variable->symbol->name)
            return true;
    return false;
}

static bool visit_life(const struct point *point, void *context)
{
    struct lifetime *life = context;
    const struct node *node = point->node;
    bool is_owned = life->slice->handle->type->kind != TYPE_POINTER;
    life->is_spoilt |= point->kind == POINT_DESTROY; /* a destructor may do anything to the parent */
    if (life->is_spoilt || (!node && point->next))
        return !life->is_spoilt;
    /* A handle that is never released keeps its parent alive for launches that come later. */
    if (!node || node == life->slice->creations->pdata[0] || !node_within(node, variable_scope(life->slice->handle))) {
        life->is_spoilt =
            life->is_set && !is_owned && point != control_of(life->project, life->slice->function)->abandoned;
        return false;
    }
    FOR_EACH (const struct node *, drop, life->drops)
        if (node_within(node, drop))
            return false;
    life->is_spoilt = ++life->steps > settings_budget(life->project->settings, MOST_STEPS) ||
                      g_hash_table_contains(writes_changing(life->project, life->parent)->nodes, node) ||
                      (node->kind == NODE_VARIABLE && hides_parent(life->parent, node)) ||
                      (node->kind == NODE_CALL && may_release_parent(life, node));
    return !life->is_spoilt;
}

/* No path shows when another thread changes the parent, or lets go of it. */
static bool is_threaded(struct project *project, const struct node *creation, const struct node *parent)
{
    if (possibly(node_runs_on_thread(project, NULL, creation)))
        return true;
    FOR_EACH_NODE (part, parent) {
        bool is_shared = part->symbol && (part->symbol->kind == SYMBOL_FIELD || part->symbol->kind == SYMBOL_GLOBAL);
        FOR_EACH (const struct write *, write, is_shared ? writes_of(project, part->unit, part->symbol)->all : NULL)
            if (possibly(node_runs_on_thread(project, NULL, write->at)))
                return true;
    }
    return false;
}

static bool parent_stands_in(struct project *project, const struct local_slice *slice, const GPtrArray *drops)
{
    const struct node *creation = slice->creations->pdata[0], *parent = call_argument(creation, ROLE_MEMORY);
    const struct control *control = control_of(project, slice->function);
    if (!is_named(parent) || is_threaded(project, creation, parent) ||
        !surely(writes_changing(project, parent)->is_complete) || !surely(value_is_settled(parent)) ||
        !expression_is_written(parent) || !type_is_memory(parent->type) ||
        type_referent(parent->type)->name != type_referent(slice->handle->type)->name)
        return false;
    struct lifetime life = {project, slice, parent, drops, 0, false, false};
    control_walk(control, creation, FORWARD, visit_life, &life);
    life.is_set = true;
    FOR_EACH (const struct operand *, operand, slice->operands) {
        life.is_spoilt |= !control_dominates(control, creation, operand->reference) ||
                          (type_referent(parent->type)->is_const && !call_known(operand->call));
        FOR_EACH_NODE (part, parent)
            if (node_variable(part) && node_function(node_variable(part)->definition) == slice->function)
                life.is_spoilt |= !node_within(operand->reference, variable_scope(node_variable(part)));
        life.steps = 0;
        if (operand->setter.binding && slice->handle->type->kind == TYPE_POINTER)
            control_walk(control, operand->call, FORWARD, visit_life, &life);
    }
    return !life.is_spoilt;
}

/* `tile = clCreateSubBuffer(..., &err);` with nothing around the call, so that `err = ` can take the handle's place. */
static bool can_become_check(const struct node *creation)
{
    const struct node *status = call_argument(creation, ROLE_STATUS);
    struct span span = creation->spelling;
    return creation_is_alone(creation) && statement_admits_sequel(statement_of(creation)) &&
           token_is(token_before(span.source, span.begin), "=") && token_is(token_from(span.source, span.end), ";") &&
           !span_has_directive(statement_of(creation).span) &&
           (status->kind == NODE_DEFAULT || expression_is_written(node_address_of(status)));
}

/* An operand, or the `sizeof` beside one. */
static bool is_with_operand(const struct local_slice *slice, const struct node *reference)
{
    FOR_EACH (const struct operand *, operand, expression_is_written(reference) ? slice->operands : NULL)
        if (node_is_evaluated(reference) ? operand->reference == reference
                                         : span_contains(operand->call->expansion, reference->expansion))
            return true;
    return false;
}

GPtrArray *statements_without_handle(struct project *project, const struct local_slice *slice)
{
    const struct node *creation = slice->creations->pdata[0], *definition = slice->handle->definition;
    GPtrArray *needless = arena_list(project->arena);
    bool has_builds = slice->function->has_unseen || slice->function->symbol->copies || slice->function->unit->base;
    if (has_builds || slice->is_inspected || slice->outlives_failure || slice->creations->len > 1 ||
        !can_become_check(creation) || definition->parent->count > 1 || definition->parent->place != PLACE_FILE ||
        function_pragmas(project, slice->function)->len)
        return NULL;
    FOR_EACH (const struct node *, reference, link_references(project, creation->unit, slice->handle)) {
        if (is_with_operand(slice, reference) || node_within(creation, reference->parent))
            continue;
        struct node *drop = drop_around(project, slice, reference);
        if (!drop)
            return NULL;
        list_add_once(needless, drop);
    }
    return parent_stands_in(project, slice, needless) ? needless : NULL;
}
