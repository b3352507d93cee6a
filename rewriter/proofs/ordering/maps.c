/* From each map to its unmap: what may not happen in between, and the paths that have no unmap. */
#include "facts/calls/calls.h"
#include "facts/control/control.h"
#include "facts/link/link.h"
#include "facts/status/status.h"
#include "facts/values/flags.h"
#include "facts/values/values.h"
#include "facts/writes/writes.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/holdups.h"
#include "proofs/ordering/mapping.h"
#include "proofs/ordering/searches.h"
#include "proofs/ordering/usage.h"

static const struct object *last_pointer(const struct mapping *mapping)
{
    return mapping->pointers->pdata[mapping->pointers->len - 1];
}

enum { PHASE_POINTER_MOVED = 1 };

struct mapped_time {
    struct walk walk;
    struct inquiry *inquiry;
    struct mapping mapping;
    enum unmapping unmapping;
    bool is_kept_locally; /* no field, global or array may hold the pointer */
    struct hazard loss;   /* the best-founded place where it is lost, if `cause` is set */
};

static void note_loss(struct mapped_time *lifetime, struct moment at, const struct path *path)
{
    bool is_certain = !path->is_doubtful && !path->is_obscure;
    if (!lifetime->loss.cause.node || is_certain > lifetime->loss.is_certain) {
        lifetime->loss = (struct hazard){
            .cause = lifetime->walk.start, .effect = path->jump.node ? path->jump : at, .is_certain = is_certain};
    }
}

/* Whether a map of SVM is seen to leave some of its allocation to the device. */
static bool maps_only_part(struct project *project, const struct command *map)
{
    if (map->kind != CALL_SVM_MAP)
        return false;
    struct moment start = moment_beside(map->at, call_argument(map->at.node, ROLE_POINTER));
    int64_t size, whole;
    bool is_sized = moment_constant(project, moment_beside(map->at, call_argument(map->at.node, ROLE_SIZE)), &size);
    FOR_EACH (struct value *, value, is_sized ? map->pointer->values : NULL)
        if (surely(value_constant(project, value->frame, call_argument(value->origin, ROLE_SIZE), &whole)) &&
            size < whole)
            return true;
    return location_of(project, start) != map->pointer->location;
}

static void judge_use(struct mapped_time *lifetime, const struct command *command, const struct path *path)
{
    struct project *project = lifetime->walk.project;
    const struct mapping *mapping = &lifetime->mapping;
    struct usage usage = usage_of(project, command, mapping->memory, path->has_moved[WATCH_MEMORY]);
    if (kind_maps(command->kind) || !command->queue || usage.relation != RELATION_SAME || path->is_doubtful ||
        (mapping->is_read_only && usage.writing == WRITES_NOT))
        return;
    /* Fine-grained SVM needs no map. Of coarse-grained SVM only the mapped part is the host's, and a copy may be of
     * another. */
    bool is_launch = command->kind == CALL_LAUNCH || command->kind == CALL_FUNCTOR;
    if (mapping->map->kind == CALL_SVM_MAP && !(is_launch && is_coarse_grained(project, mapping->memory)))
        return;
    add_hazard(lifetime->inquiry, HAZARD_STILL_MAPPED, mapping->map->at, command->at)->is_certain =
        !path->is_obscure && (!mapping->is_read_only || usage.writing == WRITES_SURELY) && command->kind != CALL_NONE &&
        !may_start_late(project, command) && (mapping->map->blocks || !may_start_late(project, mapping->map)) &&
        !maps_only_part(project, mapping->map);
}

/* Whether the ranges of two maps of one buffer surely share a byte. */
static bool ranges_overlap(struct project *project, struct moment a, struct moment b)
{
    struct moment starts[] = {moment_beside(a, call_argument(a.node, ROLE_OFFSET)),
                              moment_beside(b, call_argument(b.node, ROLE_OFFSET))};
    int64_t begins[2], size;
    if (!moment_constant(project, starts[0], &begins[0]) || !moment_constant(project, starts[1], &begins[1])) {
        const struct location *start = location_of(project, starts[0]);
        const struct symbol *variable = start->kind == LOCATION_VARIABLE && start->activation ? start->symbol : NULL;
        return variable && start == location_of(project, starts[1]) && !node_is_in_loop(variable->definition) &&
               variable_is_fixed(project, variable->definition->unit, variable);
    }
    struct moment lower = begins[0] < begins[1] ? a : b;
    return begins[0] == begins[1] ||
           (moment_constant(project, moment_beside(lower, call_argument(lower.node, ROLE_SIZE)), &size) &&
            MIN(begins[0], begins[1]) + size > MAX(begins[0], begins[1]));
}

static bool maps_for_writing(struct project *project, const struct command *map)
{
    return map->kind == CALL_MAP &&
           flags_surely_set(project, moment_beside(map->at, call_argument(map->at.node, ROLE_FLAGS))) & MAP_WRITES;
}

static void judge_overlap(struct mapped_time *lifetime, const struct command *command, const struct path *path)
{
    struct project *project = lifetime->walk.project;
    const struct command *map = lifetime->mapping.map;
    if (!path->is_doubtful && maps_for_writing(project, command) && maps_for_writing(project, map) &&
        relate(project, map->memory, command->memory, path->has_moved[WATCH_MEMORY]) == RELATION_SAME &&
        ranges_overlap(project, map->at, command->at))
        add_hazard(lifetime->inquiry, HAZARD_OVERLAP, map->at, command->at)->is_certain =
            !path->is_obscure && !call_is_meant_to_fail(command->at.node);
}

static bool visit_mapped_command(struct mapped_time *lifetime, const struct command *command, struct path *path)
{
    struct project *project = lifetime->walk.project;
    const struct mapping *mapping = &lifetime->mapping;
    bool has_moved = path->has_moved[WATCH_MEMORY];
    if (mapping_may_end(project, mapping, command, has_moved))
        return false;
    if (command == mapping->map) {
        if (lifetime->is_kept_locally)
            note_loss(lifetime, command->at, path);
        return true;
    }
    judge_use(lifetime, command, path);
    judge_overlap(lifetime, command, path);
    path->is_obscure |=
        command->is_opaque && usage_of(project, command, mapping->memory, has_moved).relation >= RELATION_MAYBE;
    return command->kind != CALL_SVM_FREE ||
           relate(project, mapping->memory, command->pointer, has_moved) < RELATION_MAYBE;
}

static bool visit_mapped(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct mapped_time *lifetime = (struct mapped_time *)walk;
    const struct mapping *mapping = &lifetime->mapping;
    /* A path that is in doubt can show no more than that a mapping with no unmap at all is lost. */
    if (path->is_doubtful && lifetime->unmapping != UNMAPPED_NOWHERE)
        return false;
    if (action->kind == ACTION_COMMAND || action->kind == ACTION_FOREIGN)
        return visit_mapped_command(lifetime, command_at(walk->project, at), path);
    if (action->kind == ACTION_ASSIGN && replaces_result(walk->project, mapping->map->at, mapping->pointers, at))
        path->phase |= PHASE_POINTER_MOVED;
    bool is_write = action->kind == ACTION_ACCESS && action->writes && mapping->is_read_only && !path->is_doubtful;
    if (is_write && (mapping->value || is_coarse_grained(walk->project, mapping->memory)) &&
        mapping_is_behind(walk->project, mapping, moment_beside(at, action->operand),
                          path->phase & PHASE_POINTER_MOVED))
        add_hazard(lifetime->inquiry, HAZARD_READ_ONLY, mapping->map->at, at)->is_certain = !path->is_obscure;
    return true;
}

static bool is_handed_out(struct project *project, const struct value *value)
{
    FOR_EACH (struct escape *, escape, flow_escapes(project, value))
        if (escape->kind != ESCAPE_CALL || !escape->call->symbol || !escape->call->symbol->is_system)
            return true;
    return false;
}

static void leave_mapped(struct walk *walk, const struct path *path)
{
    struct mapped_time *lifetime = (struct mapped_time *)walk;
    const struct activation *outermost = activation_outermost(walk->start.activation);
    const struct location *holder = last_pointer(&lifetime->mapping)->location;
    bool is_local =
        holder && holder->kind == LOCATION_VARIABLE && holder->symbol && holder->symbol->kind == SYMBOL_LOCAL;
    bool is_returned = outermost->frame->function->symbol->type->element->kind == TYPE_POINTER;
    if (function_is_main(outermost->frame->function) || (lifetime->is_kept_locally && is_local && !is_returned))
        note_loss(lifetime, (struct moment){0}, path);
}

/* Whether one of `unmaps` lies in another arm of a choice than `map`, so that only a later round leads to it. */
static bool has_unmap_in_other_arm(struct project *project, const struct node *choice, const struct node *map,
                                   GHashTable *unmaps)
{
    g_autoptr(GPtrArray) condition = g_ptr_array_new();
    FOR_EACH_NODE (node, choice->children[choice->kind == NODE_IF])
        g_ptr_array_add(condition, (void *)node);
    FOR_EACH_NODE (node, choice)
        if (g_hash_table_contains(unmaps, node) &&
            !control_reaches(control_of(project, node_function(map)), map, node, condition))
            return true;
    return false;
}

/* In a state machine one round maps and another unmaps, and no walk knows after which round the loop ends. */
static bool is_unmapped_in_later_round(struct project *project, const struct mapping *mapping)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    FOR_EACH (struct moment *, at, moments_of_kind(project, CALL_UNMAP))
        if (mapping_may_end(project, mapping, command_at(project, *at), true))
            g_ptr_array_add(calls, at->node);
    GHashTable *unmaps = calls_leading_to(project, calls);
    bool has_other_arm = false;
    for (struct moment at = mapping->map->at; at.node; at = moment_of_call(at)) {
        for (const struct node *choice = at.node; choice; choice = choice->parent) {
            has_other_arm = has_other_arm || ((choice->kind == NODE_IF || choice->kind == NODE_SWITCH) &&
                                              has_unmap_in_other_arm(project, choice, at.node, unmaps));
            if (has_other_arm && node_is_in_loop(choice))
                return true;
        }
    }
    return false;
}

static void report_loss(struct project *project, const struct mapped_time *lifetime)
{
    const struct hazard *loss = &lifetime->loss;
    bool has_no_unmap = lifetime->unmapping == UNMAPPED_NOWHERE;
    if (!lifetime->mapping.value || !loss->cause.node || !(has_no_unmap || loss->is_certain))
        return;
    /* A pointer that is stored away is often meant to stay mapped until the program ends. */
    struct hazard *hazard = add_hazard(lifetime->inquiry, HAZARD_NEVER_UNMAPPED, loss->cause,
                                       has_no_unmap ? (struct moment){0} : loss->effect);
    const struct location *holder = last_pointer(&lifetime->mapping)->location;
    if (holder->kind == LOCATION_VARIABLE && moment_seen_from(loss->cause, holder->activation).node)
        hazard->owner = holder->activation;
    hazard->is_sometimes_safe = !has_no_unmap;
    hazard->is_certain = lifetime->is_kept_locally && (has_no_unmap || loss->is_certain) &&
                         !is_handed_out(project, lifetime->mapping.value) && !call_is_meant_to_fail(loss->cause.node) &&
                         !node_function(loss->cause.node)->has_unseen &&
                         (has_no_unmap || !is_unmapped_in_later_round(project, &lifetime->mapping));
}

static void follow_mapping(struct inquiry *inquiry, struct moment start)
{
    struct project *project = inquiry->project;
    struct mapped_time lifetime = {.inquiry = inquiry, .mapping = mapping_of(project, command_at(project, start))};
    const struct mapping *mapping = &lifetime.mapping;
    if (!mapping->memory)
        return;
    lifetime.walk = (struct walk){.start = start,
                                  .ignores = CONDUCT_LOCKS | (mapping->is_read_only ? 0 : CONDUCT_ACCESSES),
                                  .watched = {mapping->memory->location},
                                  .visit = visit_mapped,
                                  .leave = leave_mapped};
    lifetime.unmapping = mapping_unmapped(project, mapping);
    if (lifetime.unmapping == UNMAPPED_UNSEEN)
        return;
    lifetime.is_kept_locally = mapping->value && !value_is_stored(project, mapping->value);
    inquiry_walk(inquiry, &lifetime.walk);
    report_loss(project, &lifetime);
}

void find_mapped_hazards(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (kind_maps(call_kind(call)))
            inquire_for_hazards(project, call, follow_mapping, hazards);
}
