/* Wherever the handle is named, the parent must do as well: it may be tested for null, released, reset, or given to
 * the calls that operands.c has followed. The same goes for each parameter that it is passed to. */
#include "facts/link/link.h"
#include "model/directive.h"
#include "model/handle.h"
#include "proofs/direct/steps.h"

enum { MOST_WRAPPERS = 8 };

struct mentions {
    struct project *project;
    struct local_slice *slice;
    GHashTable *calls;      /* the OpenCL and library calls of the operands */
    struct node *reference; /* the one in the slice's own function that is being followed */
};

static bool is_harmless(struct mentions *mentions, const struct node *reference, unsigned depth);

static bool is_harmless_in(struct mentions *mentions, const struct node *function, unsigned position, unsigned depth)
{
    const struct node *parameter = position < function_parameter_count(function) ? function->children[position] : NULL;
    if (!parameter || depth >= settings_budget(mentions->project->settings, MOST_WRAPPERS))
        return false;
    FOR_EACH (const struct node *, reference, link_references(mentions->project, function->unit, parameter->symbol))
        if (!is_harmless(mentions, reference, depth + 1))
            return false;
    return true;
}

static bool is_harmless_argument(struct mentions *mentions, const struct node *argument, unsigned depth)
{
    const struct node *call = argument->parent;
    if (call_kind(call) == CALL_RELEASE) {
        mentions->slice->is_inspected |= depth > 0;
        list_add_once(mentions->slice->releases, mentions->reference);
        return true;
    }
    if (g_hash_table_contains(mentions->calls, call))
        return true;
    const GPtrArray *callees = link_callees(mentions->project, call);
    FOR_EACH (const struct node *, callee, callees)
        if (!is_harmless_in(mentions, callee, node_position(argument) - 1 - call_has_receiver(call), depth))
            return false;
    return callees && callees->len;
}

static bool is_harmless(struct mentions *mentions, const struct node *reference, unsigned depth)
{
    const struct node *outer = handle_outside(reference);
    while (node_is(outer->parent, NODE_UNARY) &&
           (outer->parent->op == OP_ADDRESS || outer->parent->op == OP_DEREFERENCE))
        outer = handle_outside(outer->parent);
    const struct node *user = outer->parent;
    if (!node_is_evaluated(reference))
        return true;
    if (handle_is_tested(outer) || node_is_statement(outer) ||
        (user->kind == NODE_CHOICE && user->children[0] == outer)) {
        mentions->slice->is_inspected |= depth == 0 && !node_is(user, NODE_IF);
        return true;
    }
    if (assignment_target(user) != outer)
        return user->kind == NODE_CALL && is_harmless_argument(mentions, outer, depth);
    if (list_has(mentions->slice->creations, handle_inside(assignment_value(user))))
        return depth == 0 && (node_is_statement(user) || !node_is(node_user(user), NODE_ASSIGN)) &&
               !node_is(node_user(user), NODE_VARIABLE);
    mentions->slice->is_inspected |= depth > 0;
    list_add_once(mentions->slice->resets, mentions->reference);
    return handle_is_null(assignment_value(user)) && !node_is(node_user(user), NODE_ASSIGN);
}

struct stale_offset {
    const struct local_slice *slice;
    GHashTable *operands;
    const struct node *found;
};

static bool find_operand(const struct point *point, void *context)
{
    struct stale_offset *stale = context;
    if (point->kind != POINT_NODE)
        return true;
    if (g_hash_table_contains(stale->operands, point->node))
        stale->found = point->node;
    return !stale->found && !list_has(stale->slice->creations, point->node) &&
           node_within(point->node, variable_scope(stale->slice->handle));
}

/* A null handle would be given with the offset of the sub-buffer that it held before. */
static bool check_resets(struct project *project, struct local_slice *slice)
{
    g_autoptr(GHashTable) operands = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct operand *, operand, slice->operands)
        g_hash_table_add(operands, operand->reference);
    struct stale_offset stale = {slice, operands, NULL};
    FOR_EACH (const struct node *, reset, slice->resets)
        control_walk(control_of(project, slice->function), reset, FORWARD, find_operand, &stale);
    return !stale.found ||
           slice_refuse(project, slice, stale.found, "`%s` may hold no sub-buffer here", slice->handle->name);
}

/* A clause such as OpenMP's `private(tile)` would have to name the offset too. */
static bool check_pragmas(struct project *project, struct local_slice *slice)
{
    FOR_EACH (const struct directive *, pragma, function_pragmas(project, slice->function)) {
        if (span_has_word(pragma->span, slice->handle->name)) {
            slice_refuse(project, slice, NULL, "a #pragma names `%s`", slice->handle->name);
            slice->obstacle->at = pragma->span;
            return false;
        }
    }
    return true;
}

const GPtrArray *function_pragmas(struct project *project, const struct node *function)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){.question = &question, .first = function});
    if (!*slot) {
        *slot = arena_list(project->arena);
        FOR_EACH (struct directive *, directive, source_directives(function->expansion.source))
            if (directive->kind == DIRECTIVE_PRAGMA && span_contains(function->expansion, directive->span))
                g_ptr_array_add(*slot, directive);
    }
    return *slot;
}

bool survey_mentions(struct project *project, struct local_slice *slice)
{
    const char *name = slice->handle->name;
    const struct node *first = handle_inside(node_child(slice->handle->definition, 0));
    if (!handle_is_null(first) && !list_has(slice->creations, first))
        return slice_refuse(project, slice, first, "`%s` also holds another buffer", name);
    g_autoptr(GHashTable) calls = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct operand *, operand, slice->operands)
        g_hash_table_add(calls, operand->use ? operand->use->call : operand->setter.binding->call);
    FOR_EACH (struct node *, reference, link_references(project, slice->function->unit, slice->handle)) {
        struct mentions mentions = {project, slice, calls, reference};
        if (node_is(reference->parent, NODE_UNSEEN))
            return slice_refuse(project, slice, reference, "%s names `%s`", reference->parent->text, name);
        if (node_function(reference) != slice->function)
            return slice_refuse(project, slice, reference, "`%s` is captured by a lambda", name);
        if (!is_harmless(&mentions, reference, 0))
            return slice_refuse(project, slice, reference, "`%s` is used here as more than an argument", name);
    }
    return check_pragmas(project, slice) && check_resets(project, slice);
}
