#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/writes/writes.h"
#include "kernels/text_calls.h"
#include "kernels/trail.h"

#include <string.h>

enum {
    USUAL_STEPS = 20000,
    DEEPEST_ENTRY = 4,
    FARTHEST_CONSTANT = 6, /* variables and calls between a constant and its use */
};

struct trail_step {
    struct memo_key key;
    trail_follower *follower;
    struct trail trail;
    const struct node *node;
};

void trail_follow(trail_follower *follower, struct trail trail, const struct node *node)
{
    const int direction = follower == follow_origin ? 0 : follower == follow_use ? 1 : 2;
    const struct memo_key key = {node, trail.entry, NULL, (trail.cargo * 2 + trail.feeds_driver) * 3 + direction};
    if (!node || g_hash_table_contains(trail.search->known, &key))
        return;
    struct trail_step *step = ARENA_NEW(trail.search->arena, struct trail_step);
    *step = (struct trail_step){key, follower, trail, node};
    g_hash_table_add(trail.search->known, step);
    g_ptr_array_add(trail.search->steps, step);
}

struct trail trail_into(struct trail trail, const struct node *call)
{
    int depth = 0;
    for (const struct trail_entry *outer = trail.entry; outer; outer = outer->outer)
        depth++;
    const struct trail_entry *outer = depth < DEEPEST_ENTRY ? trail.entry : NULL;
    const struct memo_key key = {call, outer, NULL, -1};
    struct trail_entry *entry = g_hash_table_lookup(trail.search->known, &key);
    if (!entry) {
        entry = ARENA_NEW(trail.search->arena, struct trail_entry);
        *entry = (struct trail_entry){key, call, outer};
        g_hash_table_add(trail.search->known, entry);
    }
    trail.entry = entry;
    return trail;
}

struct trail trail_with(struct trail trail, enum cargo cargo)
{
    return (struct trail){trail.search, trail.entry, cargo, false};
}

void trail_break(struct trail trail, const struct node *node)
{
    if (!trail.search->custody->break_in && trail.cargo >= CARGO_TEXT && trail.cargo <= CARGO_PLACE)
        trail.search->custody->break_in = node;
}

/* The calls that a trail leaves a function by. The trail becomes that of the callers. */
static const GPtrArray *leave(struct trail *trail, const struct node *function)
{
    struct project *project = trail->search->project;
    const struct trail_entry *entry = trail->entry;
    bool is_entered = entry && list_has(link_callees(project, entry->call), function);
    trail->entry = is_entered ? entry->outer : NULL;
    if (!is_entered)
        return link_callers(project, function);
    GPtrArray *calls = arena_list(trail->search->arena);
    g_ptr_array_add(calls, (void *)entry->call);
    return calls;
}

void trail_to_callers(trail_follower *follower, struct trail trail, const struct node *function,
                      const struct node *parameter)
{
    struct project *project = trail.search->project;
    if (!trail.entry && (link_is_address_taken(project, function) || link_unseen_callers(project, function)->len))
        trail_break(trail, function);
    const GPtrArray *calls = leave(&trail, function);
    FOR_EACH (const struct node *, call, calls)
        trail_follow(follower, trail, parameter ? call_argument_for(call, parameter) : call);
}

void trail_to_holder(struct trail trail, const struct node *mention)
{
    struct project *project = trail.search->project;
    const struct symbol *symbol = mention->symbol;
    if (symbol->kind == SYMBOL_FIELD || symbol->kind == SYMBOL_GLOBAL)
        trail.entry = NULL;
    const struct memo_key key = {link_identity(project, mention->unit, symbol), trail.entry, trail.search,
                                 trail.cargo * 2 + trail.feeds_driver};
    if (g_hash_table_contains(trail.search->known, &key))
        return;
    g_hash_table_add(trail.search->known, memcpy(ARENA_NEW(trail.search->arena, struct memo_key), &key, sizeof key));
    FOR_EACH (const struct node *, use, link_references(project, mention->unit, symbol)) {
        if (use->kind != NODE_ENTRY)
            trail_follow(follow_use, trail, use);
        else if (trail.feeds_driver)
            trail_follow(follow_origin, trail, node_child(use, 0));
    }
    if (!trail.feeds_driver)
        return;
    const GPtrArray *definitions =
        symbol->kind == SYMBOL_GLOBAL ? link_definitions(project, mention->unit, symbol) : NULL;
    if (definitions && definitions->len == 0)
        trail_break(trail, mention);
    FOR_EACH (const struct node *, definition, definitions)
        trail_follow(follow_origin, trail, definition);
    if (!definitions)
        trail_follow(follow_origin, trail, symbol->definition);
}

static void add_constants(struct trail trail, GPtrArray *found, GHashTable *seen, const struct node *node, int reach)
{
    struct project *project = trail.search->project;
    node = node_bare(node);
    if (!node || reach < 0 || node->kind == NODE_DEFAULT || !g_hash_table_add(seen, (void *)node))
        return;
    const struct symbol *variable = node->kind == NODE_MEMBER ? node->symbol : node_variable(node);
    const struct node *definition = variable ? variable->definition : NULL;
    if (node->kind == NODE_STRING || node->has_value || node->is_unsettled ||
        (node->kind == NODE_LIST && type_holds_characters(node->type))) {
        list_add_once(found, node);
    } else if (definition && variable->kind == SYMBOL_PARAMETER) {
        const GPtrArray *calls = leave(&trail, definition->parent);
        FOR_EACH (const struct node *, call, calls)
            add_constants(trail, found, seen, call_argument_for(call, definition), reach - 1);
    } else if (variable && !variable->is_system) {
        bool is_item = definition && node_is(definition->parent, NODE_FOR_RANGE);
        add_constants(trail, found, seen, node_child(is_item ? definition->parent : definition, is_item), reach - 1);
        FOR_EACH (const struct write *, write, writes_of(project, node->unit, variable)->all) {
            bool is_printed = write->kind == WRITE_LENT && text_call_of(write->at).effect == TEXT_STORED;
            add_constants(trail, found, seen,
                          write->kind == WRITE_ASSIGN ? write->value
                          : is_printed                ? write->at
                                                      : NULL,
                          reach - 1);
        }
    } else if (node->kind == NODE_CALL) {
        enum text_effect effect = text_call_of(node).effect;
        bool passes = effect == TEXT_PASSED || effect == TEXT_STORED || (node->symbol && node->symbol->is_constructor);
        for (unsigned i = 0; passes && i < call_argument_count(node); i++)
            add_constants(trail, found, seen, call_argument_at(node, i), reach);
    } else {
        for (unsigned i = node->kind == NODE_CHOICE; i < (node->kind == NODE_INDEX ? 1 : node->count); i++)
            add_constants(trail, found, seen, node->children[i], reach);
    }
}

void trail_note(struct trail trail, enum bearing bearing, const struct node *operand)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    struct custody *custody = trail.search->custody;
    add_constants(trail, found, seen, operand, FARTHEST_CONSTANT);
    FOR_EACH (const struct node *, constant, found) {
        list_add_once(custody->constants[bearing], constant);
        bool is_line_end = constant->kind == NODE_STRING ? strchr(constant->text, '\n') || strstr(constant->text, "\\n")
                                                         : constant->value == '\n';
        if (bearing == BEARING_NEEDLE && is_line_end)
            list_add_once(custody->line_ends, operand);
    }
}

static const struct custody *search_from(struct project *project, trail_follower *follower, enum cargo cargo,
                                         const struct node *start)
{
    struct custody *custody = ARENA_NEW(project->arena, struct custody);
    custody->line_ends = arena_list(project->arena);
    for (int bearing = 0; bearing < BEARING_COUNT; bearing++)
        custody->constants[bearing] = arena_list(project->arena);
    struct arena *arena = arena_new();
    struct trail_search search = {project, arena, custody, memo_table_new(), arena_list(arena)};
    trail_follow(follower, (struct trail){&search, NULL, cargo, follower == follow_origin}, start);
    unsigned budget = settings_budget(project->settings, USUAL_STEPS);
    FOR_EACH (const struct trail_step *, step, search.steps) {
        if (budget-- == 0) {
            custody->break_in = custody->break_in ? custody->break_in : step->node;
            break;
        }
        step->follower(step->trail, step->node);
    }
    g_hash_table_unref(search.known);
    arena_free(arena);
    return custody;
}

const struct custody *custody_before(struct project *project, const struct node *maker)
{
    return search_from(project, follow_origin, CARGO_TEXT, call_argument(maker, ROLE_TEXT));
}

const struct custody *custody_after(struct project *project, const struct node *literal, bool is_name)
{
    return search_from(project, follow_use, is_name ? CARGO_NAME : CARGO_TEXT, literal);
}
