/* Takes out creations, releases, and the checks that can no longer fail.
 *
 * The statements of each block are rehearsed in order, carrying what is known of each status from one to the next. One
 * that has to do with a slice and does nothing goes. If a status that it set may still be read, it is set in its place.
 */
#include "direct/expression.h"
#include "direct/rehearsal.h"
#include "edit/layout.h"
#include "facts/link/link.h"
#include "model/token.h"

/* A store that went with a statement. */
struct lost_store {
    struct store store;
    struct statement statement;
    struct slice *slice;
};

struct sweep {
    struct removal *removal;
    const GPtrArray *slices;
    GArray *lost;
};

static void sweep_block(struct sweep *sweep, const struct node *parent);

static bool is_plain_local(struct project *project, const struct node *place)
{
    const struct symbol *variable = node_is(place, NODE_VARIABLE) ? place->symbol : node_variable(place);
    if (!variable || variable->kind == SYMBOL_GLOBAL || variable->type->kind == TYPE_REFERENCE)
        return false;
    FOR_EACH (struct node *, reference, link_references(project, place->unit, variable))
        if (node_function(reference) != node_function(variable->definition) ||
            (node_address_of(reference->parent) && !node_is(node_user(reference->parent), NODE_CALL)) ||
            (node_is(reference->parent, NODE_VARIABLE) && node_may_be_written(reference)))
            return false;
    return true;
}

/* Drops the facts that a statement which stays may overturn. */
static void forget_written(struct project *project, GArray *facts, struct statement statement)
{
    for (unsigned index = facts->len; index-- > 0;) {
        const struct node *place = g_array_index(facts, struct fact, index).place;
        bool is_lost = !is_plain_local(project, place) || span_has_directive(statement.span);
        for (const struct node *node = statement.first; node && !is_lost; node = statement_step(statement, node))
            is_lost = node->kind == NODE_LABEL || node->kind == NODE_CASE ||
                      (node->kind == NODE_NAME && places_alike(place, node) && node_may_be_written(node));
        if (is_lost)
            g_array_remove_index(facts, index);
    }
}

static bool acts_on(const struct sweep *sweep, struct statement statement, const struct node *place, int64_t status)
{
    g_autoptr(GArray) facts = g_array_new(false, false, sizeof(struct fact));
    g_autoptr(GArray) stores = g_array_new(false, false, sizeof(struct store));
    struct fact fact = {place, {KNOWN_NUMBER, status, NULL}};
    g_array_append_val(facts, fact);
    enum outcome outcome =
        rehearse(&(struct rehearsal){.slices = sweep->slices, .facts = facts, .stores = stores}, statement);
    return outcome != OUTCOME_NOTHING;
}

/* The status that a statement checks: it does nothing if that is good, and otherwise never runs off its end. */
static const struct node *checked_status(const struct sweep *sweep, struct statement statement)
{
    const struct node *status = NULL, *test = NULL;
    for (const struct node *node = statement.first; node; node = statement_step(statement, node)) {
        if (!status && node->kind == NODE_NAME && node_variable(node) && node->type->kind == TYPE_INTEGER &&
            !node_may_be_written(node))
            status = node;
        if (node->kind == NODE_IF && test)
            return NULL;
        test = node->kind == NODE_IF ? node : test;
    }
    bool is_check = status && test && statement_leaves(test->children[2]) &&
                    node_bare(test->children[1])->op == OP_NOT_EQUAL &&
                    node_is_null(node_bare(test->children[1])->children[1]);
    return is_check && !acts_on(sweep, statement, status, 0) && acts_on(sweep, statement, status, -1) ? status : NULL;
}

static void take_out(struct sweep *sweep, struct rehearsal *rehearsal, struct statement statement)
{
    struct slice *slice = rehearsal->slice;
    if (rehearsal->recovery)
        slice_refuse(slice, node_place(rehearsal->recovery), "the program carries on when `%s` cannot be created",
                     slice->handle->name);
    for (unsigned index = 0; index < rehearsal->stores->len; index++) {
        struct lost_store lost = {g_array_index(rehearsal->stores, struct store, index), statement, slice};
        g_array_append_val(sweep->lost, lost);
    }
}

/* A declaration of several variables loses only its handles. */
static void sweep_declaration(struct sweep *sweep, struct rehearsal *rehearsal, struct statement statement)
{
    for (unsigned index = 0; index < statement.first->count; index++) {
        const struct node *variable = statement.first->children[index];
        struct slice *slice = slice_named(sweep->slices, variable);
        g_array_set_size(rehearsal->stores, 0);
        if (slice && rehearse_part(rehearsal, statement, variable) == OUTCOME_NOTHING &&
            removal_undeclare(sweep->removal, slice->finding, variable))
            take_out(sweep, rehearsal, statement);
    }
}

/* `if (err == CL_SUCCESS) { ... } else ...` after a creation leaves its block, which keeps its scope and its lines. */
static void sweep_guard(struct sweep *sweep, struct rehearsal *rehearsal, struct statement statement)
{
    const struct node *guard = statement.first, *block = guard->children[2];
    g_array_set_size(rehearsal->stores, 0);
    if (guard->children[0]->kind != NODE_EMPTY || block->kind != NODE_BLOCK || block->place != PLACE_FILE ||
        !token_is(token_from(statement.span.source, statement.span.begin), "if") ||
        span_has_directive(statement.span) || statement_is_unbraced(statement) ||
        !rehearse_condition(rehearsal, statement))
        return;
    struct finding *finding = rehearsal->slice->finding;
    struct span span = statement.span;
    span_replace_keeping_comments(finding, (struct span){span.source, span.begin, block->spelling.begin}, "");
    removal_forget(sweep->removal, finding, guard->children[1]);
    removal_drop_else(sweep->removal, finding, guard);
    take_out(sweep, rehearsal, statement);
}

/* Says whether the statement goes. */
static bool sweep_statement(struct sweep *sweep, GArray *facts, struct statement statement)
{
    g_autoptr(GArray) stores = g_array_new(false, false, sizeof(struct store));
    struct rehearsal rehearsal = {.slices = sweep->slices, .facts = facts, .stores = stores};
    unsigned known = facts->len;
    if (!span_has_directive(statement.span) && rehearse(&rehearsal, statement) == OUTCOME_NOTHING && rehearsal.slice) {
        removal_delete(sweep->removal, rehearsal.slice->finding, statement);
        take_out(sweep, &rehearsal, statement);
        return true;
    }
    g_array_set_size(facts, known);
    if (statement.first->kind == NODE_DECLARATION)
        sweep_declaration(sweep, &rehearsal, statement);
    if (statement.first->kind == NODE_IF)
        sweep_guard(sweep, &rehearsal, statement);
    return false;
}

static void sweep_children(struct sweep *sweep, struct statement statement)
{
    for (const struct node *node = statement.first; statement_holds(statement, node);
         node = node_after(node, node->parent))
        sweep_block(sweep, node);
}

static void sweep_block(struct sweep *sweep, const struct node *parent)
{
    struct project *project = ((struct slice *)sweep->slices->pdata[0])->pass->project;
    g_autoptr(GArray) facts = g_array_new(false, false, sizeof(struct fact));
    struct statement previous = {0};
    for (unsigned index = 0; index < parent->count; index++) {
        const struct node *child = parent->children[index];
        while (child->kind == NODE_LABEL || child->kind == NODE_CASE)
            child = child->children[child->count - 1];
        struct statement statement = node_is_statement(child) ? statement_of(child) : (struct statement){0};
        if (statement_holds(previous, child) || child->kind == NODE_EMPTY || removal_has(sweep->removal, child))
            continue;
        if (statement.first != child || child->kind == NODE_BLOCK) {
            g_array_set_size(facts, 0);
            sweep_block(sweep, child);
            continue;
        }
        if (child != parent->children[index] || statement_next(previous).first != child)
            g_array_set_size(facts, 0);
        previous = statement;
        struct fact guarded = {status_guarding(parent->kind == NODE_BLOCK && index == 0 ? parent : child),
                               {KNOWN_NUMBER, 0, NULL}};
        if (guarded.place && is_plain_local(project, guarded.place))
            g_array_append_val(facts, guarded);
        if (sweep_statement(sweep, facts, statement))
            continue;
        forget_written(project, facts, statement);
        struct fact passed = {checked_status(sweep, statement), {KNOWN_NUMBER, 0, NULL}};
        if (passed.place && is_plain_local(project, passed.place))
            g_array_append_val(facts, passed);
        sweep_children(sweep, statement);
    }
}

/* The assignment or OpenCL call that surely overwrites a status at a reference. */
static struct node *overwriter(const struct node *reference)
{
    struct node *user = node_user(reference);
    if (assignment_target(user) && node_unparen(assignment_target(user)) == reference)
        return user;
    struct node *call = node_address_of(user) ? node_user(user) : NULL;
    return call_known(call) && node_bare(call_argument(call, ROLE_STATUS)) == user ? call : NULL;
}

static bool may_be_read(const struct sweep *sweep, const struct lost_store *lost)
{
    struct project *project = lost->slice->pass->project;
    const struct node *place = lost->store.place;
    if (lost->store.is_pointer || !is_plain_local(project, place) ||
        hidden_word(project, place, node_variable(place)->name).source)
        return true;
    const GPtrArray *references = link_references(project, place->unit, node_variable(place));
    g_autoptr(GPtrArray) overwriters = g_ptr_array_new();
    FOR_EACH (struct node *, reference, references)
        if (overwriter(reference) && !removal_has(sweep->removal, reference))
            g_ptr_array_add(overwriters, overwriter(reference));
    for (unsigned index = 0; index < sweep->lost->len; index++) {
        const struct store *other = &g_array_index(sweep->lost, struct lost_store, index).store;
        if (!other->is_conditional && other->node != lost->store.node && places_alike(other->place, place))
            g_ptr_array_add(overwriters, (void *)other->node);
    }
    /* The graph still has the jumps of the checks that are gone. */
    FOR_EACH_NODE (node, lost->slice->function)
        if (removal_has(sweep->removal, node) &&
            (node->kind == NODE_GOTO || node->kind == NODE_BREAK || node->kind == NODE_THROW))
            g_ptr_array_add(overwriters, node);
    FOR_EACH (struct node *, reference, references)
        if (!overwriter(reference) && !removal_has(sweep->removal, reference) &&
            control_reaches(lost->slice->control, lost->store.node, reference, overwriters))
            return true;
    return false;
}

void checks_remove(struct removal *removal, const GPtrArray *slices)
{
    g_autoptr(GArray) losses = g_array_new(false, false, sizeof(struct lost_store));
    struct sweep sweep = {removal, slices, losses};
    sweep_block(&sweep, function_body(((struct slice *)slices->pdata[0])->function));

    for (unsigned index = 0; index < losses->len; index++) {
        const struct lost_store *lost = &g_array_index(losses, struct lost_store, index);
        const char *status = expression_text(lost->store.place);
        if (!may_be_read(&sweep, lost))
            continue;
        if (lost->store.is_conditional)
            slice_refuse(lost->slice, node_place(lost->store.node), "`%s` tells whether `%s` was released", status,
                         lost->slice->handle->name);
        struct arena *arena = lost->slice->pass->arena;
        removal_write(removal, lost->slice->finding, lost->statement,
                      lost->store.is_pointer ? arena_printf(arena, "if (%s)\n%s*%s = CL_SUCCESS;", status,
                                                            layout_unit(lost->statement.span.source), status)
                                             : arena_printf(arena, "%s = CL_SUCCESS;", status));
        removal_keep(removal, lost->store.place);
    }
}
