/* The host's use of a mapped pointer before its map is complete, and after its unmap. */
#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/holdups.h"
#include "proofs/ordering/mapping.h"
#include "proofs/ordering/searches.h"

enum { PHASE_POINTER_MOVED = 1, PHASE_POINTER_CLEARED = 2 };

struct pending_map {
    struct completion completion;
    struct inquiry *inquiry;
    struct mapping mapping;
};

static enum response note_remap(struct completion *completion, const struct command *command, enum hold hold,
                                struct path *path)
{
    (void)hold;
    const struct mapping *mapping = &((struct pending_map *)completion)->mapping;
    bool ends = mapping_may_end(completion->walk.project, mapping, command, path->has_moved[WATCH_MEMORY]);
    return ends || path->is_doubtful || command == mapping->map ? RESPONSE_STOP : RESPONSE_GO_ON;
}

/* Whether a moment lies in a callback that the driver runs once the map is complete. */
static bool is_told_of_completion(struct project *project, struct moment at, const struct command *map)
{
    enum { COMPLETE = 0 };
    for (at = moment_of_call(at); at.node; at = moment_of_call(at)) {
        struct node *event = call_takes_callback(at.node) ? action_of(project, at.node).operand : NULL;
        int64_t status;
        if (event && list_may_hold(project, moment_beside(at, event), map) &&
            moment_constant(project, moment_beside(at, call_argument_at(at.node, 1)), &status) && status == COMPLETE)
            return true;
    }
    return false;
}

static bool judge_early_access(struct completion *completion, struct moment at, const struct action *action,
                               struct path *path)
{
    struct project *project = completion->walk.project;
    const struct mapping *mapping = &((struct pending_map *)completion)->mapping;
    if (action->kind == ACTION_ASSIGN && replaces_result(project, mapping->map->at, mapping->pointers, at))
        path->phase |= PHASE_POINTER_MOVED;
    /* A transfer that is given the pointer is a command, which the queue may hold behind the map. */
    if (action->kind != ACTION_ACCESS || call_known(at.node->parent) ||
        !mapping_is_behind(project, mapping, moment_beside(at, action->operand), path->phase & PHASE_POINTER_MOVED))
        return true;
    if (!path->is_doubtful && !is_told_of_completion(project, at, mapping->map))
        add_hazard(((struct pending_map *)completion)->inquiry, HAZARD_MAP_PENDING, mapping->map->at, at)->is_certain =
            !path->is_obscure && !mapping->map->may_block;
    return false;
}

static void follow_pending_map(struct inquiry *inquiry, struct moment start)
{
    struct project *project = inquiry->project;
    const struct command *map = command_at(project, start);
    if (map->blocks || !map->queue || (map->kind == CALL_SVM_MAP && !is_coarse_grained(project, map->pointer)))
        return;
    /* A wrapper's callers may say whether it blocks. */
    const struct symbol *flag =
        node_variable(moment_origin(project, moment_beside(start, call_argument(start.node, ROLE_BLOCKING))).node);
    inquiry->needs_callers = flag && flag->kind == SYMBOL_PARAMETER;
    struct pending_map pending = {
        .completion = {.first = map,
                       .trusts_unknown_queues = true,
                       .on_command = note_remap,
                       .on_host = judge_early_access},
        .inquiry = inquiry,
        .mapping = mapping_of(project, map),
    };
    if (!inquiry->needs_callers)
        follow_to_completion(inquiry, &pending.completion, pending.mapping.memory);
}

void find_early_accesses(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (kind_maps(call_kind(call)))
            inquire_for_hazards(project, call, follow_pending_map, hazards);
}

struct unmapped_time {
    struct walk walk;
    struct inquiry *inquiry;
};

/* The mapping of such a buffer is the program's own memory, which stays valid. */
static bool is_in_host_memory(struct project *project, struct moment unmap)
{
    FOR_EACH (struct value *, buffer, command_at(project, unmap)->memory->values)
        if (buffer->kind == VALUE_BUFFER && flags_of_value(project, buffer).bits & MEM_USE_HOST_PTR)
            return true;
    return false;
}

/* Whether unseen code was handed the function with the unmap, and need not have run it by the time of an access. */
static bool may_be_put_off(struct project *project, struct moment unmap, struct moment access)
{
    for (; !moment_seen_from(access, unmap.activation).node && unmap.activation->call; unmap = moment_of_call(unmap))
        if (node_is(unmap.activation->call, NODE_CALL) &&
            is_unknown(call_starts_thread(project, unmap.activation->call)))
            return true;
    return false;
}

/* A path ends when the pointer gets a new value, or the map that it came from runs again. */
static bool visit_unmapped(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    const struct object *pointer = command_at(walk->project, walk->start)->pointer;
    FOR_EACH (struct value *, mapping, action->kind == ACTION_COMMAND ? pointer->values : NULL)
        if (mapping->origin == at.node)
            return false;
    if (path->is_doubtful || (path->has_moved[0] && !object_only_value(walk->project, pointer)))
        return false;
    if (action->kind == ACTION_ASSIGN && node_is(at.node, NODE_ASSIGN) && at.node->op == OP_NONE &&
        location_written(walk->project, moment_beside(at, action->operand)) == pointer->location)
        path->phase = node_is_null(at.node->children[1]) ? PHASE_POINTER_CLEARED : 0;
    const struct object *accessed =
        action->kind == ACTION_ACCESS ? object_pointed_into(walk->project, moment_beside(at, action->operand)) : NULL;
    if (!accessed || relate(walk->project, pointer, accessed, path->has_moved[0]) != RELATION_SAME)
        return true;
    /* Only a copy of a pointer that was cleared still leads to the mapping. */
    if (path->phase == PHASE_POINTER_CLEARED && accessed->location == pointer->location)
        return false;
    add_hazard(((struct unmapped_time *)walk)->inquiry, HAZARD_AFTER_UNMAP, walk->start, at)->is_certain =
        !path->is_obscure && !is_in_host_memory(walk->project, walk->start) &&
        !may_be_put_off(walk->project, walk->start, at) &&
        !may_start_late(walk->project, command_at(walk->project, walk->start));
    return false;
}

/* Whether only one function's locals, and parameters, ever hold a pointer. */
static bool dies_with_function(struct project *project, const struct object *pointer, const struct node *function)
{
    if (pointer->may_be_unknown)
        return false;
    FOR_EACH (struct value *, mapping, pointer->values)
        FOR_EACH (struct symbol *, holder, flow_holders(project, mapping))
            if (holder->kind != SYMBOL_PARAMETER && node_function(holder->definition) != function)
                return false;
    return true;
}

static void follow_unmapped(struct inquiry *inquiry, struct moment start)
{
    const struct object *pointer = command_at(inquiry->project, start)->pointer;
    if (!pointer || !values_have(pointer->values, VALUE_MAPPING))
        return;
    struct unmapped_time after = {
        {.start = start, .ignores = CONDUCT_LOCKS, .watched = {pointer->location}, .visit = visit_unmapped}, inquiry};
    const struct location *holder = pointer->location;
    bool is_local = holder->kind == LOCATION_VARIABLE && holder->symbol && holder->symbol->kind == SYMBOL_LOCAL;
    if (is_local && dies_with_function(inquiry->project, pointer, holder->activation->frame->function))
        after.walk.within = holder->activation;
    /* What follows the making of a smart pointer comes before its deleter. */
    for (struct moment at = start; at.node && at.activation != after.walk.within; at = moment_of_call(at))
        if (call_stores_deleter(at.activation->call)) {
            after.walk.within = at.activation;
            break;
        }
    inquiry_walk(inquiry, &after.walk);
}

void find_late_accesses(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_UNMAP)
            inquire_for_hazards(project, call, follow_unmapped, hazards);
}
