#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "kernels/trail.h"

#include <string.h>

enum {
    USUAL_STEPS = 20000,
    DEEPEST_ENTRY = 4,
    LENGTHS_ARGUMENT = 3, /* of clCreateProgramWithSource */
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
    struct custody *custody = trail.search->custody;
    if (!custody->break_in && trail.cargo >= CARGO_TEXT && trail.cargo <= CARGO_PLACE)
        custody->break_in = node;
    custody->picks_characters |= trail.cargo == CARGO_CHARACTER;
}

const GPtrArray *trail_leave(struct trail *trail, const struct node *function)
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
    const GPtrArray *calls = trail_leave(&trail, function);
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

static const struct custody *search_from(struct project *project, trail_follower *follower, enum cargo cargo,
                                         const struct node *start)
{
    struct custody *custody = ARENA_NEW(project->arena, struct custody);
    custody->line_ends = arena_list(project->arena);
    for (int bearing = 0; bearing < BEARING_COUNT; bearing++)
        custody->constants[bearing] = arena_list(project->arena);
    struct arena *arena = arena_new();
    struct trail_search search = {project, arena, custody, memo_table_new(), arena_list(arena)};
    follower((struct trail){&search, NULL, cargo, false}, start);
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

static void follow_maker(struct trail trail, const struct node *maker)
{
    const struct node *text = call_argument(maker, ROLE_TEXT);
    if (!text)
        trail_break(trail, maker);
    if (maker->symbol && name_is_any(maker->symbol->name, "clCreateProgramWithSource"))
        trail_note(trail, BEARING_POSITION, call_argument_at(maker, LENGTHS_ARGUMENT));
    trail.feeds_driver = true;
    trail_follow(follow_origin, trail, text);
}

const struct custody *custody_before(struct project *project, const struct node *maker)
{
    return search_from(project, follow_maker, CARGO_TEXT, maker);
}

const struct custody *custody_after(struct project *project, const struct node *literal, bool is_name)
{
    return search_from(project, follow_use, is_name ? CARGO_NAME : CARGO_TEXT, literal);
}
