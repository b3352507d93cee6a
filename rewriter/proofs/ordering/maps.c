/* The mistakes that can be made with a mapping. Each has a walk of its own, and they follow one another below:
 * from the map to its unmap, from a non-blocking map to its completion, and on from the unmap. */
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/ordering.h"
#include "proofs/ordering/usage.h"
#include "proofs/ordering/user_events.h"

/* What a map gives the host: one object for each place that the pointer is kept in. */
struct mapping {
    const struct command *map;
    struct value *value; /* NULL for SVM */
    const struct object *memory;
    GPtrArray *pointers; /* struct object; never empty */
    bool is_read_only;
};

static struct mapping mapping_of(struct project *project, const struct command *map)
{
    struct mapping mapping = {.map = map, .memory = map->memory, .pointers = arena_list(project->arena)};
    struct flags flags = flags_of(project, map->at.activation->frame, call_argument(map->at.node, ROLE_FLAGS));
    mapping.is_read_only = flags_lack(flags, MAP_WRITES) && flags.bits & MAP_READS;
    if (map->kind == CALL_SVM_MAP) {
        mapping.memory = map->pointer;
        g_ptr_array_add(mapping.pointers, map->pointer);
        return mapping;
    }
    mapping.value = value_made_by(project, map->at, VALUE_MAPPING);
    mapping.pointers = objects_of_result(project, map->at);
    return mapping;
}

static const struct object *last_pointer(const struct mapping *mapping)
{
    return mapping->pointers->pdata[mapping->pointers->len - 1];
}

/* The walks begin before the pointer is stored, so they do not watch it; they end where it is mapped anew. */
static bool is_through(struct project *project, const struct mapping *mapping, struct moment pointer, bool has_moved)
{
    const struct object *accessed = object_pointed_into(project, pointer);
    FOR_EACH (struct object *, held, mapping->pointers)
        if (relate(project, held, accessed, has_moved) == RELATION_SAME)
            return true;
    return false;
}

static bool may_end(struct project *project, const struct mapping *mapping, const struct command *unmap, bool has_moved)
{
    if (!command_is_unmap(unmap) || (unmap->kind == CALL_SVM_UNMAP) != (mapping->map->kind == CALL_SVM_MAP))
        return false;
    if (unmap->kind == CALL_SVM_UNMAP)
        return relate(project, mapping->memory, unmap->pointer, has_moved) >= RELATION_UNTOLD;
    enum relation buffers = relate(project, mapping->memory, unmap->memory, has_moved);
    /* With CL_MEM_USE_HOST_PTR, the program's own memory may be given in place of what the map returned. */
    bool is_any =
        unmap->pointer->may_be_unknown || !values_have(unmap->pointer->values, VALUE_MAPPING) || !mapping->value;
    return buffers >= RELATION_UNTOLD && (is_any || list_has(unmap->pointer->values, mapping->value));
}

enum unmapping { UNMAPPED_NOWHERE, UNMAPPED_IN_SIGHT, UNMAPPED_UNSEEN };

static enum unmapping find_unmapping(struct project *project, const struct mapping *mapping)
{
    enum unmapping found = UNMAPPED_NOWHERE;
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        bool is_unmap = (call_kind(call) == CALL_UNMAP || call_kind(call) == CALL_SVM_UNMAP) && node_function(call);
        FOR_EACH (struct frame *, frame, is_unmap ? flow_frames(project, call) : NULL)
            if (may_end(project, mapping, command_at(project, (struct moment){activation_of(project, frame), call}),
                        true))
                found = MAX(found, runs_unseen(project, frame) && !moment_is_within(mapping->map->at, frame->function)
                                       ? UNMAPPED_UNSEEN
                                       : UNMAPPED_IN_SIGHT);
    }
    return found;
}

enum { PHASE_POINTER_MOVED = 1 };

struct lifetime {
    struct walk walk;
    struct mapping mapping;
    enum unmapping unmapping;
    bool is_kept_locally; /* no field, global or array may hold the pointer */
    struct hazard loss;   /* the best-founded place where it is lost, if `cause` is set */
};

static void note_loss(struct lifetime *lifetime, struct moment at, const struct path *path)
{
    bool is_certain = !path->is_doubtful && !path->is_obscure;
    if (!lifetime->loss.cause.node || is_certain > lifetime->loss.is_certain) {

        lifetime->loss = (struct hazard){
            .cause = lifetime->walk.start, .effect = path->jump.node ? path->jump : at, .is_certain = is_certain};
    }
}

static void judge_use(struct lifetime *lifetime, const struct command *command, const struct path *path)
{
    struct project *project = lifetime->walk.project;
    const struct mapping *mapping = &lifetime->mapping;
    struct usage usage = usage_of(project, command, mapping->memory, path->has_moved[WATCH_MEMORY]);
    if (command_is_map(command) || !command->queue || usage.relation != RELATION_SAME || path->is_doubtful ||
        (mapping->is_read_only && usage.writing == WRITES_NOT) || lifetime->unmapping == UNMAPPED_UNSEEN)
        return;
    /* Fine-grained SVM needs no map. Of coarse-grained SVM only the mapped part is the host's, and a copy may be of
     * another. */
    bool is_launch = command->kind == CALL_LAUNCH || command->kind == CALL_FUNCTOR;
    if (mapping->map->kind == CALL_SVM_MAP && !(is_launch && is_coarse_grained(project, mapping->memory)))
        return;
    add_hazard(project, HAZARD_STILL_MAPPED, mapping->map->at, command->at)->is_certain =
        !path->is_obscure && (!mapping->is_read_only || usage.writing == WRITES_SURELY) && command->kind != CALL_NONE &&
        !(command->waits && has_user_events(project, command->at.node->unit));
}

static bool visit_mapped_command(struct lifetime *lifetime, const struct command *command, struct path *path)
{
    struct project *project = lifetime->walk.project;
    const struct mapping *mapping = &lifetime->mapping;
    bool has_moved = path->has_moved[WATCH_MEMORY];
    if (may_end(project, mapping, command, has_moved))
        return false;
    if (command == mapping->map) {
        if (lifetime->is_kept_locally)
            note_loss(lifetime, command->at, path);
        return true;
    }
    judge_use(lifetime, command, path);
    path->is_obscure |=
        command->is_opaque && usage_of(project, command, mapping->memory, has_moved).relation >= RELATION_MAYBE;
    return command->kind != CALL_SVM_FREE ||
           relate(project, mapping->memory, command->pointer, has_moved) < RELATION_MAYBE;
}

static bool visit_mapped(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct lifetime *lifetime = (struct lifetime *)walk;
    const struct mapping *mapping = &lifetime->mapping;
    if (action->kind == ACTION_COMMAND || action->kind == ACTION_FOREIGN)
        return visit_mapped_command(lifetime, command_at(walk->project, at), path);
    if (action->kind == ACTION_ASSIGN && replaces_result(walk->project, mapping->map->at, mapping->pointers, at))
        path->phase |= PHASE_POINTER_MOVED;
    bool is_write = action->kind == ACTION_ACCESS && action->writes && mapping->is_read_only && !path->is_doubtful;
    if (is_write && lifetime->unmapping != UNMAPPED_UNSEEN &&
        (mapping->value || is_coarse_grained(walk->project, mapping->memory)) &&
        is_through(walk->project, mapping, moment_beside(at, action->operand), path->phase & PHASE_POINTER_MOVED))
        add_hazard(walk->project, HAZARD_READ_ONLY, mapping->map->at, at)->is_certain = !path->is_obscure;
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
    struct lifetime *lifetime = (struct lifetime *)walk;
    const struct activation *outermost = activation_outermost(walk->start.activation);
    const struct location *holder = last_pointer(&lifetime->mapping)->location;
    bool is_local =
        holder && holder->kind == LOCATION_VARIABLE && holder->symbol && holder->symbol->kind == SYMBOL_LOCAL;
    bool is_returned = outermost->frame->function->symbol->type->element->kind == TYPE_POINTER;
    if (function_is_main(outermost->frame->function) || (lifetime->is_kept_locally && is_local && !is_returned))
        note_loss(lifetime, (struct moment){0}, path);
}

/* A test of the API maps wrongly on purpose, and then compares the status with one of the CL_INVALID_ codes. */
static bool is_meant_to_fail(const struct node *map)
{
    enum { FIRST_INVALID = -30, LAST_INVALID = -72 };
    const struct node *statement = node_statement(map);
    const struct node *test = statement ? node_child(statement->parent, node_position(statement) + 1) : NULL;
    FOR_EACH_NODE (node, node_is(test, NODE_IF) ? node_child(test, 1) : NULL)
        if (node->has_value && node->value <= FIRST_INVALID && node->value >= LAST_INVALID)
            return true;
    return false;
}

static void report_loss(struct project *project, const struct lifetime *lifetime)
{
    const struct hazard *loss = &lifetime->loss;
    bool has_no_unmap = lifetime->unmapping == UNMAPPED_NOWHERE;
    if (!lifetime->mapping.value || !loss->cause.node || lifetime->unmapping == UNMAPPED_UNSEEN ||
        !(has_no_unmap || loss->is_certain))
        return;
    /* A pointer that is stored away is often meant to stay mapped until the program ends. */
    struct hazard *hazard =
        add_hazard(project, HAZARD_NEVER_UNMAPPED, loss->cause, has_no_unmap ? (struct moment){0} : loss->effect);
    const struct location *holder = last_pointer(&lifetime->mapping)->location;
    if (holder->kind == LOCATION_VARIABLE && moment_seen_from(loss->cause, holder->activation).node)
        hazard->owner = holder->activation;
    hazard->is_sometimes_safe = !has_no_unmap;
    hazard->is_certain = lifetime->is_kept_locally && (has_no_unmap || loss->is_certain) &&
                         !is_handed_out(project, lifetime->mapping.value) && !is_meant_to_fail(loss->cause.node) &&
                         !function_is_incomplete(project, node_function(loss->cause.node));
}

static bool follow_mapping(struct project *project, struct moment start, bool is_final)
{
    (void)is_final;
    struct lifetime lifetime = {.mapping = mapping_of(project, command_at(project, start))};
    const struct mapping *mapping = &lifetime.mapping;
    if (!mapping->memory)
        return false;
    lifetime.walk = (struct walk){project, start, .watched = {mapping->memory->location}, .visit = visit_mapped,
                                  .leave = leave_mapped};
    lifetime.unmapping = find_unmapping(project, mapping);
    lifetime.is_kept_locally = mapping->value && !value_is_stored(project, mapping->value);
    walk_paths(&lifetime.walk);
    report_loss(project, &lifetime);
    return lifetime.walk.has_left;
}

struct pending_map {
    struct completion completion;
    struct mapping mapping;
};

static enum response note_remap(struct completion *completion, const struct command *command, enum hold hold,
                                struct path *path)
{
    (void)hold;
    const struct mapping *mapping = &((struct pending_map *)completion)->mapping;
    bool ends = may_end(completion->walk.project, mapping, command, path->has_moved[WATCH_MEMORY]);
    return ends || command == mapping->map ? RESPONSE_STOP : RESPONSE_GO_ON;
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
        !is_through(project, mapping, moment_beside(at, action->operand), path->phase & PHASE_POINTER_MOVED))
        return true;
    if (!path->is_doubtful)
        add_hazard(project, HAZARD_MAP_PENDING, mapping->map->at, at)->is_certain = !path->is_obscure;
    return false;
}

static bool follow_pending_map(struct project *project, struct moment start, bool is_final)
{
    (void)is_final;
    const struct command *map = command_at(project, start);
    /* A wrapper's callers may say whether it blocks. */
    if (map->may_block || !map->queue)
        return !moment_origin(project, moment_beside(start, call_argument(start.node, ROLE_BLOCKING))).node->has_value;
    struct pending_map pending = {
        .completion = {.first = map,
                       .trusts_unknown_queues = true,
                       .on_command = note_remap,
                       .on_host = judge_early_access},
        .mapping = mapping_of(project, map),
    };
    if (map->kind != CALL_SVM_MAP || is_coarse_grained(project, map->pointer))
        follow_to_completion(project, &pending.completion, pending.mapping.memory);
    return pending.completion.walk.has_left;
}

/* The mapping of such a buffer is the program's own memory, which stays valid. */
static bool is_in_host_memory(struct project *project, struct moment unmap)
{
    FOR_EACH (struct value *, buffer, command_at(project, unmap)->memory->values)
        if (buffer->kind == VALUE_BUFFER && flags_of_value(project, buffer).bits & MEM_USE_HOST_PTR)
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
    if (action->kind != ACTION_ACCESS ||
        relate(walk->project, pointer, object_pointed_into(walk->project, moment_beside(at, action->operand)),
               path->has_moved[0]) != RELATION_SAME)
        return true;
    add_hazard(walk->project, HAZARD_AFTER_UNMAP, walk->start, at)->is_certain =
        !path->is_obscure && !is_in_host_memory(walk->project, walk->start);
    return false;
}

static bool follow_unmapped(struct project *project, struct moment start, bool is_final)
{
    (void)is_final;
    const struct object *pointer = command_at(project, start)->pointer;
    struct walk walk = {project, start, .watched = {pointer ? pointer->location : NULL}, .visit = visit_unmapped};
    if (pointer && values_have(pointer->values, VALUE_MAPPING))
        walk_paths(&walk);
    return walk.has_left;
}

void find_map_hazards(struct project *project)
{
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        enum call_kind kind = call_kind(call);
        if (kind == CALL_MAP || kind == CALL_MAP_IMAGE || kind == CALL_SVM_MAP) {
            ask_in_each_context(project, call, follow_mapping);
            ask_in_each_context(project, call, follow_pending_map);
        } else if (kind == CALL_UNMAP) {
            ask_in_each_context(project, call, follow_unmapped);
        }
    }
}
