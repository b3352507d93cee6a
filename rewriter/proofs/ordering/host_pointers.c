/* From each buffer that is made with CL_MEM_USE_HOST_PTR: the host's own use of that memory. A device may work on a
 * copy, which only a map brings back and only an unmap or a write renews. */
#include "facts/control/destructors.h"
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "model/handle.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/searches.h"
#include "proofs/ordering/usage.h"

enum {
    PHASE_MAPPED = 1,
    PHASE_USED = 2,    /* by a command, so a device may have a copy */
    PHASE_STALE = 4,   /* a command has written that copy */
    PHASE_CHANGED = 8, /* the host has written or freed its own */
    PHASE_BUFFER_MOVED = 16,
};

struct backed_buffer {
    struct walk walk;
    struct inquiry *inquiry;
    GPtrArray *buffers; /* struct object: the buffer, in each place that it is kept */
    const struct object *memory;
    GPtrArray *users; /* struct command */
    const struct command *writer;
    struct moment change;
    bool is_freed;
};

static struct usage usage_by(const struct backed_buffer *backed, const struct command *command, const struct path *path)
{
    struct usage closest = {0};
    bool has_moved = path->phase & PHASE_BUFFER_MOVED;
    FOR_EACH (struct object *, buffer, backed->buffers) {
        struct usage usage = usage_of(backed->walk.project, command, buffer, has_moved);
        if (command->kind == CALL_UNMAP || command->kind == CALL_RELEASE)
            usage.relation = relate(backed->walk.project, buffer, command->memory, has_moved);
        closest = usage.relation > closest.relation ? usage : closest;
    }
    return closest;
}

static bool is_behind(struct project *project, const struct object *memory, struct moment at,
                      const struct action *action, const struct path *path)
{
    return action->kind == ACTION_ACCESS && !call_known(at.node->parent) &&
           relate(project, memory, object_pointed_into(project, moment_beside(at, action->operand)),
                  path->has_moved[WATCH_MEMORY]) == RELATION_SAME;
}

static void note_use(struct backed_buffer *backed, const struct command *command, struct usage usage, struct path *path)
{
    list_add_once(backed->users, command);
    bool overwrites = command->kind == CALL_WRITE || command->kind == CALL_FILL;
    if (path->phase & PHASE_CHANGED && (!overwrites || backed->is_freed))
        add_hazard(backed->inquiry, HAZARD_HOST_UNSENT, command->at, backed->change)->is_certain =
            !path->is_obscure && (path->phase & PHASE_USED || backed->is_freed);
    path->phase = (path->phase & ~PHASE_CHANGED) | PHASE_USED;
    if (usage.writing == WRITES_SURELY) {
        path->phase |= PHASE_STALE;
        backed->writer = command;
    }
}

/* A transfer between the buffer and its own memory brings the two into line, as a map does. cl::copy takes iterators.
 */
static bool exchanges(const struct backed_buffer *backed, const struct command *command)
{
    return command->pointer ? command->kind != CALL_UNMAP && relate(backed->walk.project, backed->memory,
                                                                    command->pointer, false) >= RELATION_MAYBE
                            : command->kind == CALL_READ || command->kind == CALL_WRITE;
}

/* Whether the memory is a local array or container whose life has ended at a moment. */
static bool is_gone(const struct backed_buffer *backed, struct moment at)
{
    const struct location *place = backed->memory->location;
    const struct symbol *local = place->kind == LOCATION_VARIABLE ? place->symbol : NULL;
    if (!local || local->kind != SYMBOL_LOCAL ||
        !(local->type->kind == TYPE_ARRAY || type_is_class(local->type, "std::vector") ||
          type_is_class(local->type, "std::array")))
        return false;
    const struct node *seen = moment_seen_from(at, place->activation).node;
    return !(seen && node_within(seen, variable_scope(local))) && !local_is_given_away(backed->walk.project, local);
}

static bool visit_command(struct backed_buffer *backed, const struct command *command, struct path *path)
{
    struct usage usage = usage_by(backed, command, path);
    if (command->at.node == backed->walk.start.node && command->at.activation == backed->walk.start.activation)
        return false;
    /* Some drivers bring the two into line at a migration, and document that. */
    if (command->kind == CALL_MIGRATE)
        path->phase &= ~(PHASE_STALE | PHASE_CHANGED);
    if (usage.relation < RELATION_SIBLING)
        return true;
    if (usage.relation == RELATION_SAME && command->queue && is_gone(backed, command->at)) {
        const struct location *place = backed->memory->location;
        add_hazard(backed->inquiry, HAZARD_HOST_GONE, (struct moment){place->activation, place->symbol->definition},
                   command->at)
            ->is_certain = !path->is_obscure;
        return false;
    }
    bool is_exchange = exchanges(backed, command);
    if (kind_maps(command->kind) || is_exchange)
        path->phase = (path->phase & ~(PHASE_STALE | PHASE_CHANGED)) | (is_exchange ? 0 : PHASE_MAPPED);
    else if (command->kind == CALL_UNMAP)
        path->phase &= usage.relation == RELATION_SAME ? ~PHASE_MAPPED : ~0;
    else if (command->kind == CALL_RELEASE)
        return path->phase & PHASE_STALE;
    else if (command->is_opaque)
        path->is_obscure = true;
    else if (usage.relation == RELATION_SAME)
        note_use(backed, command, usage, path);
    return true;
}

static bool visit_backed(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct backed_buffer *backed = (struct backed_buffer *)walk;
    if (path->is_doubtful)
        return false;
    if (action->kind == ACTION_COMMAND || action->kind == ACTION_FOREIGN)
        return visit_command(backed, command_at(walk->project, at), path);
    if (action->kind == ACTION_ASSIGN && replaces_result(walk->project, walk->start, backed->buffers, at))
        path->phase |= PHASE_BUFFER_MOVED;
    /* SVM has rules of its own about maps. */
    if (path->phase & PHASE_MAPPED || values_have(backed->memory->values, VALUE_SVM) ||
        !is_behind(walk->project, backed->memory, at, action, path))
        return true;
    if (action->writes || action->frees) {
        path->phase = (path->phase & ~PHASE_STALE) | PHASE_CHANGED;
        backed->change = at;
        backed->is_freed = action->frees;
    } else if (path->phase & PHASE_STALE) {
        add_hazard(backed->inquiry, HAZARD_HOST_STALE, backed->writer->at, at)->is_certain = !path->is_obscure;
        path->phase &= ~PHASE_STALE;
    }
    return true;
}

struct pending_command {
    struct completion completion;
    const struct backed_buffer *backed;
    bool writes;
};

static bool judge_access(struct completion *completion, struct moment at, const struct action *action,
                         struct path *path)
{
    struct pending_command *pending = (struct pending_command *)completion;
    if (path->is_doubtful)
        return false;
    if (!(action->writes || action->frees || pending->writes) ||
        !is_behind(completion->walk.project, pending->backed->memory, at, action, path))
        return true;
    add_hazard(pending->backed->inquiry, HAZARD_HOST_PENDING, completion->first->at, at)->is_certain =
        !path->is_obscure;
    return false;
}

static void follow_buffer(struct inquiry *inquiry, struct moment start)
{
    struct project *project = inquiry->project;
    struct moment pointer = moment_beside(start, call_argument(start.node, ROLE_POINTER)),
                  flags = moment_beside(start, call_argument(start.node, ROLE_FLAGS));
    const struct location *place = location_of(project, pointer);
    if (!(flags_surely_set(project, flags) & MEM_USE_HOST_PTR)) {
        inquiry->needs_callers = flags_of(project, start.activation->frame, flags.node).bits & MEM_USE_HOST_PTR;
        return;
    }
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    struct backed_buffer backed = {.inquiry = inquiry, .buffers = objects_of_result(project, start), .users = users};
    struct object *memory = ARENA_NEW(project->arena, struct object);
    *memory = *object_pointed_into(project, pointer);
    /* A buffer that begins inside an array leaves the rest to the host. */
    if (place->kind == LOCATION_ELEMENT && !place->index && !place->number)
        place = memory->location = place->parent;
    if (place != memory->location)
        return;
    backed.memory = memory;
    backed.walk = (struct walk){.start = start, .ignores = CONDUCT_LOCKS, .watched = {place}, .visit = visit_backed};
    inquiry_walk(inquiry, &backed.walk);
    FOR_EACH (struct command *, user, users) {
        struct pending_command pending = {{.first = user, .trusts_unknown_queues = true, .on_host = judge_access},
                                          &backed,
                                          usage_by(&backed, user, &(struct path){0}).writing == WRITES_SURELY};
        if (user->queue && !user->may_block)
            follow_to_completion(inquiry, &pending.completion, memory);
    }
}

void find_host_pointer_hazards(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_CREATE_BUFFER && call_argument(call, ROLE_POINTER) &&
            !node_is_null(call_argument(call, ROLE_POINTER)))
            inquire_for_hazards(project, call, follow_buffer, hazards);
}
