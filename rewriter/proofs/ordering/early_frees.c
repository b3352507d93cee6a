/* From each command on SVM, or on a buffer over it: the frees that may come before it is complete. */
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/searches.h"
#include "proofs/ordering/usage.h"

enum { PHASE_QUEUE_RELEASED = 1 };

struct pending_work {
    struct completion completion;
    struct inquiry *inquiry;
    const struct object *allocation;
    struct moment release;
    GPtrArray *doubtful; /* struct hazard: those on a path that may not be feasible; may be NULL */
};

/* Whether a free that may be of the command's memory is taken to be: the two are named alike, or the memory is made
 * in one place and the free is of each element of an array in turn. */
static bool is_same_allocation(const struct pending_work *work, const struct object *freed)
{
    struct project *project = work->completion.walk.project;
    if (freed->values->len != 1 || work->allocation->values->len != 1)
        return false;
    const struct command *first = work->completion.first;
    const struct location *place = freed->location;
    while (place->parent && !place->index)
        place = place->parent;
    const struct node *declarator = place->symbol ? place->symbol->definition : NULL;
    return (place->index ? place->index->kind == LOCATION_VARIABLE
                         : declarator && node_is(declarator->parent, NODE_FOR_RANGE)) ||
           (first->kind == CALL_SVM_UNMAP ? relate(project, first->pointer, freed, false)
                                          : usage_of(project, first, freed, false).relation) == RELATION_SAME;
}

/* Whether a function on the way to a free counts down something shared, as the owners of one allocation do. */
static bool may_count_owners(struct moment release, struct moment cause)
{
    for (; release.node && !moment_seen_from(cause, release.activation).node; release = moment_of_call(release)) {
        FOR_EACH_NODE (node, node_function(release.node)) {
            bool is_call = node->kind == NODE_CALL && node->symbol;
            if (is_call ? g_strv_contains((const char *const[]){"operator--", "fetch_sub", "use_count", NULL},
                                          node->symbol->name)
                        : (node->op == OP_PRE_DECREMENT || node->op == OP_POST_DECREMENT ||
                           (node->kind == NODE_ASSIGN && node->op == OP_SUBTRACT)) &&
                              !node_variable(node_target(node)))
                return true;
        }
    }
    return false;
}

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
    struct hazard *hazard = add_hazard(work->inquiry, HAZARD_EARLY_FREE, completion->first->at, command->at);
    hazard->is_certain = !path->is_obscure &&
                         (relation == RELATION_SAME || is_same_allocation(work, command->pointer)) &&
                         !may_count_owners(command->at, completion->first->at);
    if (path->is_doubtful && work->doubtful)
        g_ptr_array_add(work->doubtful, hazard);
    hazard->queue = completion->first->queue;
    hazard->has_queue_moved = path->has_moved[WATCH_QUEUE] && !object_only_value(project, hazard->queue);
    hazard->release = path->phase & PHASE_QUEUE_RELEASED ? work->release : (struct moment){0};
    return RESPONSE_STOP;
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

static struct pending_work work_of(struct inquiry *inquiry, const struct command *command,
                                   const struct object *allocation)
{
    return (struct pending_work){
        {.first = command, .trusts_unknown_queues = true, .on_command = judge_free}, inquiry, .allocation = allocation};
}

/* A flag may tell the program when it has to wait, so a path that is in doubt counts only if no other path waits. */
static void follow_to_frees(struct inquiry *inquiry, const struct command *command, const struct object *allocation)
{
    g_autoptr(GPtrArray) waits = g_ptr_array_new();
    g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
    struct pending_work work = work_of(inquiry, command, allocation);
    work.completion.waits = waits;
    work.doubtful = doubtful;
    follow_to_completion(inquiry, &work.completion, allocation);
    FOR_EACH (struct hazard *, hazard, waits->len ? doubtful : NULL)
        hazard->is_certain = false;
}

/* The buffers that are made over an allocation with CL_MEM_USE_HOST_PTR; NULL if there is none. */
static const struct object *covers_of(struct project *project, const struct object *allocation)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, allocation, NULL, 0});
    if (!*slot) {
        GPtrArray *covers = arena_list(project->arena);
        FOR_EACH (struct moment *, at, moments_of_kind(project, CALL_CREATE_BUFFER)) {
            struct value *buffer = value_made_by(project, *at, VALUE_BUFFER);
            if (buffer && flags_of_value(project, buffer).bits & MEM_USE_HOST_PTR &&
                lists_meet(allocation->values, flow_made_from(project, buffer, ROLE_POINTER)))
                g_ptr_array_add(covers, buffer);
        }
        *slot = object_of_values(project, covers);
    }
    return ((struct object *)*slot)->values->len ? *slot : NULL;
}

static bool works_on(struct project *project, const struct command *command, const struct object *allocation)
{
    const struct object *covers = covers_of(project, allocation);
    if (command->kind == CALL_UNMAP)
        return relate(project, covers, command->memory, true) >= RELATION_MAYBE;
    return usage_of(project, command, allocation, false).relation >= RELATION_MAYBE ||
           usage_of(project, command, covers, false).relation >= RELATION_MAYBE;
}

static void follow_work(struct inquiry *inquiry, struct moment start)
{
    struct project *project = inquiry->project;
    const struct command *command = command_at(project, start);
    if (!command->queue || command->blocks)
        return;
    if (command->kind == CALL_SVM_UNMAP)
        follow_to_frees(inquiry, command, command->pointer);
    FOR_EACH (struct object *, allocation, command->kind == CALL_SVM_UNMAP ? NULL : freed_allocations(project))
        if (works_on(project, command, allocation))
            follow_to_frees(inquiry, command, allocation);
}

struct answer frees_after_unmap(struct project *project, struct moment at, const struct object *queue,
                                const struct object *allocation, GPtrArray *frees)
{
    FOR_EACH (struct moment *, release, moments_of_kind(project, CALL_SVM_FREE))
        if (runs_unseen(project, release->activation->frame) &&
            relate(project, allocation, command_at(project, *release)->pointer, true) >= RELATION_UNTOLD)
            return answer_unknown(node_place(release->node), "the memory may be freed here at any time");
    struct command *unmap = ARENA_NEW(project->arena, struct command);
    *unmap = (struct command){.at = at, .kind = CALL_SVM_UNMAP, .queue = (struct object *)queue};
    struct inquiry inquiry = {project, .hazards = frees};
    struct pending_work work = work_of(&inquiry, unmap, allocation);
    work.completion.walk = (struct walk){.is_thorough = true, .spans_builds = true};
    struct answer has_all = follow_once(project, &work.completion, allocation);
    return work.completion.walk.has_left ? answer_unknown(node_place(at.node), "a caller may free the memory")
                                         : has_all;
}

void find_early_frees(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, freed_allocations(project)->len ? link_known_calls(project) : NULL) {
        enum call_kind kind = call_kind(call);
        if ((kind >= CALL_LAUNCH && kind <= CALL_UNMAP) || kind == CALL_SVM_MAP || kind == CALL_SVM_UNMAP ||
            kind == CALL_SVM_TRANSFER)
            inquire_for_hazards(project, call, follow_work, hazards);
    }
}
