/* Shared virtual memory: host accesses outside a map, and frees that overtake queued work. */
#include "facts/link/link.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/ordering.h"
#include "proofs/ordering/usage.h"

enum { PHASE_MAPPED = 1, PHASE_POINTER_MOVED = 2 };

struct coarse {
    struct walk walk;
    GPtrArray *pointers; /* struct object: the allocation, in each place that it is kept */
    bool is_mapped_somewhere;
    GPtrArray *outside; /* struct hazard */
    GPtrArray *inside;  /* struct node: accesses that some path reaches while it is mapped */
};

static enum relation relate_to_allocation(const struct coarse *coarse, const struct object *pointer,
                                          const struct path *path)
{
    enum relation closest = RELATION_DISTINCT;
    FOR_EACH (struct object *, held, coarse->pointers) {
        enum relation relation = relate(coarse->walk.project, held, pointer, path->phase & PHASE_POINTER_MOVED);
        closest = MAX(closest, relation);
    }
    return closest;
}

static void judge_access(struct coarse *coarse, struct moment at, const struct action *action, const struct path *path)
{
    struct project *project = coarse->walk.project;
    const struct object *pointer = object_pointed_into(project, moment_beside(at, action->operand));
    enum relation relation = relate_to_allocation(coarse, pointer, path);
    bool is_surely_it = relation == RELATION_SAME || (relation == RELATION_MAYBE && !coarse->is_mapped_somewhere &&
                                                      pointer->values->len == 1 && !pointer->may_be_unknown);
    if (path->phase & PHASE_MAPPED && relation >= RELATION_MAYBE)
        list_add_once(coarse->inside, at.node);
    else if (is_surely_it && !(path->is_doubtful && coarse->is_mapped_somewhere)) {
        struct hazard *hazard = add_hazard(project, HAZARD_OUTSIDE_MAP, coarse->walk.start, at);
        hazard->is_certain = !path->is_obscure;
        g_ptr_array_add(coarse->outside, hazard);
    }
}

/* A buffer that is made over SVM with CL_MEM_USE_HOST_PTR is that memory, and may be mapped in its place. */
static bool may_map(const struct coarse *coarse, const struct command *command, const struct path *path)
{
    const struct object *allocation = coarse->pointers->pdata[0];
    FOR_EACH (struct value *, buffer, command->kind == CALL_MAP ? command->memory->values : NULL)
        if (buffer->kind == VALUE_SLICE ||
            lists_meet(allocation->values, flow_made_from(coarse->walk.project, buffer, ROLE_POINTER)))
            return true;
    return command->kind == CALL_SVM_MAP && relate_to_allocation(coarse, command->pointer, path) >= RELATION_UNTOLD;
}

static bool visit_coarse(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct coarse *coarse = (struct coarse *)walk;
    if (action->kind == ACTION_ACCESS)
        judge_access(coarse, at, action, path);
    if (action->kind == ACTION_ASSIGN && replaces_result(walk->project, walk->start, coarse->pointers, at))
        path->phase |= PHASE_POINTER_MOVED;
    if (action->kind != ACTION_COMMAND && action->kind != ACTION_FOREIGN)
        return true;
    const struct command *command = command_at(walk->project, at);
    enum relation relation = relate_to_allocation(coarse, command->pointer, path);
    if (may_map(coarse, command, path))
        path->phase |= PHASE_MAPPED;
    else if (command->kind == CALL_SVM_UNMAP && relation == RELATION_SAME)
        path->phase &= ~PHASE_MAPPED;
    else if (command->is_opaque)
        path->is_obscure |=
            usage_of(walk->project, command, coarse->pointers->pdata[0], true).relation >= RELATION_MAYBE;

    return command->kind != CALL_SVM_FREE || relation < RELATION_SAME;
}

/* Sets `is_mapped_somewhere`. Returns whether one of those maps may run where no walk goes. */
static bool find_maps(struct project *project, struct coarse *coarse)
{
    bool is_unseen = false;
    FOR_EACH (struct node *, call, link_known_calls(project))
        FOR_EACH (struct frame *, frame,
                  (call_kind(call) == CALL_SVM_MAP || call_kind(call) == CALL_MAP) && node_function(call)
                      ? flow_frames(project, call)
                      : NULL) {
            const struct command *map = command_at(project, (struct moment){activation_of(project, frame), call});
            if (!may_map(coarse, map, &(struct path){.phase = PHASE_POINTER_MOVED}))
                continue;
            coarse->is_mapped_somewhere = true;
            is_unseen |= runs_unseen(project, frame) && !moment_is_within(coarse->walk.start, frame->function);
        }
    return is_unseen;
}

static bool follow_allocation(struct project *project, struct moment start, bool is_final)
{
    (void)is_final;
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    g_autoptr(GPtrArray) inside = g_ptr_array_new();
    struct coarse coarse = {{project, start, .visit = visit_coarse},
                            objects_of_result(project, start),
                            .outside = outside,
                            .inside = inside};
    if (!is_coarse_grained(project, coarse.pointers->pdata[0]) || find_maps(project, &coarse))
        return false;

    walk_paths(&coarse.walk);
    FOR_EACH (struct hazard *, hazard, outside)
        hazard->is_sometimes_safe = list_has(inside, hazard->effect.node);
    return coarse.walk.has_left;
}

enum { PHASE_QUEUE_RELEASED = 1 };

struct pending_work {
    struct completion completion;
    const struct object *allocation;
    struct moment release;
};

static enum response judge_free(struct completion *completion, const struct command *command, enum hold hold,
                                struct path *path)
{
    (void)hold;
    struct pending_work *work = (struct pending_work *)completion;
    struct project *project = completion->walk.project;
    if (command->kind == CALL_RELEASE_QUEUE && !(path->phase & PHASE_QUEUE_RELEASED) &&
        relate(project, completion->first->queue, command->queue, path->has_moved[WATCH_QUEUE]) >= RELATION_MAYBE) {
        path->phase |= PHASE_QUEUE_RELEASED;
        work->release = command->at;
    }
    enum relation relation = command->kind == CALL_SVM_FREE
                                 ? relate(project, work->allocation, command->pointer, path->has_moved[WATCH_MEMORY])
                                 : RELATION_DISTINCT;
    if (relation < RELATION_MAYBE)
        return RESPONSE_GO_ON;
    struct hazard *hazard = add_hazard(project, HAZARD_EARLY_FREE, completion->first->at, command->at);
    bool is_this_one =
        relation == RELATION_SAME || (command->pointer->values->len == 1 && work->allocation->values->len == 1);
    hazard->is_certain = !path->is_obscure && is_this_one;
    hazard->queue = completion->first->queue;
    hazard->has_queue_moved = path->has_moved[WATCH_QUEUE] && !object_only_value(project, hazard->queue);
    hazard->release = path->phase & PHASE_QUEUE_RELEASED ? work->release : (struct moment){0};
    return RESPONSE_STOP;
}

static bool find_early_frees(struct project *project, const struct command *command, const struct object *allocation)
{
    struct pending_work work = {
        {.first = command, .trusts_unknown_queues = true, .on_command = judge_free}, allocation, {0}};
    follow_to_completion(project, &work.completion, allocation);
    return work.completion.walk.has_left;
}

/* One object for each value that is given to clSVMFree. */
static const GPtrArray *freed_allocations(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_SVM_FREE)
            list_merge(values, flow_values(project, NULL, call_argument(call, ROLE_POINTER)));
    *slot = arena_list(project->arena);
    FOR_EACH (struct value *, value, values_of_kind(project, values, VALUE_SVM)) {
        GPtrArray *one = arena_list(project->arena);
        g_ptr_array_add(one, value);
        g_ptr_array_add(*slot, object_of_values(project, one));
    }
    return *slot;
}

static bool follow_work(struct project *project, struct moment start, bool is_final)
{
    (void)is_final;
    const struct command *command = command_at(project, start);
    if (!command->queue || command->may_block)
        return false;
    if (command->kind == CALL_SVM_UNMAP)
        return find_early_frees(project, command, command->pointer);
    bool has_left = false;
    FOR_EACH (struct object *, allocation, freed_allocations(project))
        if (usage_of(project, command, allocation, false).relation >= RELATION_MAYBE)
            has_left |= find_early_frees(project, command, allocation);
    return has_left;
}

GPtrArray *frees_after_unmap(struct project *project, struct moment at, const struct object *queue,
                             const struct object *allocation)
{

    struct command *unmap = ARENA_NEW(project->arena, struct command);
    *unmap = (struct command){.at = at, .kind = CALL_SVM_UNMAP, .queue = (struct object *)queue};
    GPtrArray *found = project->ordering->hazards, *frees = project->ordering->hazards = arena_list(project->arena);
    find_early_frees(project, unmap, allocation);
    project->ordering->hazards = found;
    return frees;
}

void find_svm_hazards(struct project *project)
{
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        enum call_kind kind = call_kind(call);
        bool is_work = kind == CALL_LAUNCH || kind == CALL_FUNCTOR || kind == CALL_SVM_MAP || kind == CALL_SVM_UNMAP ||
                       kind == CALL_SVM_TRANSFER;
        if (kind == CALL_SVM_ALLOCATE)
            ask_in_each_context(project, call, follow_allocation);
        else if (is_work && freed_allocations(project)->len)
            ask_in_each_context(project, call, follow_work);
    }
}
