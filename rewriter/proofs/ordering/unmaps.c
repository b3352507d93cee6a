/* From each unmap: the first commands that use its memory without being held behind it. */
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/searches.h"
#include "proofs/ordering/usage.h"

enum { MOST_DOUBTFUL_USES = 1000 }; /* that are passed in the search for one to show */

struct consumers {
    struct completion completion;
    struct inquiry *inquiry;
    const struct object *memory;
    struct object *named;           /* the same, going by name */
    const struct location *owner;   /* of the memory, or NULL */
    const struct command *listener; /* the last on another queue to wait for its event */
    bool has_one_queue;
    bool was_only_read;
    bool is_outside;       /* the command at hand lies on no path that was walked */
    bool is_named_apart;   /* it names other memory, which facts/flow does not tell from this */
    bool is_plain_use;     /* it is shown to use this memory, or names it */
    bool is_unheld_at_end; /* a path left with nothing held behind the unmap */
};

static bool was_only_read(struct project *project, const struct command *unmap)
{
    if (unmap->kind != CALL_UNMAP || unmap->pointer->may_be_unknown)
        return false;
    FOR_EACH (struct value *, mapping, unmap->pointer->values)
        if (!flags_lack(flags_of_value(project, mapping), MAP_WRITES))
            return false;
    return true;
}

static void add_consumer(struct consumers *consumers, enum hazard_kind kind, const struct command *command,
                         bool is_certain)
{
    struct completion *completion = &consumers->completion;
    struct hazard *hazard = add_hazard(consumers->inquiry, kind, completion->first->at, command->at);
    hazard->is_certain = is_certain;
    hazard->is_outside = consumers->is_outside;
    hazard->is_far_fetched = kind != HAZARD_UNFLUSHED && !consumers->is_plain_use;
}

enum { PHASE_LATER_ROUND = 1, PHASE_FLUSHED = 2, PHASE_AWAITED_ELSEWHERE = 4 };

/* A loop over queues may begin with the unmap's own, and wait for it there before it goes on to the others. */
static bool may_be_first_round(const struct completion *completion, const struct command *command,
                               const struct path *path)
{
    const struct command *unmap = completion->first;
    const struct node *loop = moment_seen_with(command->at, unmap->at).node,
                      *own = moment_seen_with(unmap->at, command->at).node;
    while (loop && loop->kind != NODE_FOR && loop->kind != NODE_FOR_RANGE)
        loop = loop->parent;
    return loop && !node_within(own, loop) && !(path->phase & PHASE_LATER_ROUND) &&
           relate_queues(completion->walk.project, unmap->queue, command->queue, path->has_moved[WATCH_QUEUE]) ==
               RELATION_MAYBE;
}

/* Whether the program may keep a buffer alive past a release: by another reference, or as a slice or a parent. */
static bool may_outlive_release(struct project *project, const struct object *memory)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (!*slot) {
        g_autoptr(GPtrArray) kept = g_ptr_array_new();
        FOR_EACH (struct moment *, at, moments_of_kind(project, CALL_RETAIN))
            g_ptr_array_add(kept, command_at(project, *at)->memory);
        FOR_EACH (struct moment *, at, moments_of_kind(project, CALL_CREATE_SLICE))
            g_ptr_array_add(kept, command_at(project, *at)->memory);
        *slot = object_of_any(project, kept);
    }
    return values_have(memory->values, VALUE_SLICE) || relate(project, memory, *slot, true) >= RELATION_SIBLING ||
           (memory->may_be_unknown && moments_of_kind(project, CALL_RETAIN)->len);
}

static bool ends_memory(const struct consumers *consumers, const struct command *command, const struct path *path)
{
    struct project *project = consumers->inquiry->project;
    return command->kind == CALL_RELEASE &&
           relate(project, consumers->memory, command->memory, path->has_moved[WATCH_MEMORY]) == RELATION_SAME &&
           !may_outlive_release(project, consumers->memory);
}

static bool waits_for_unmap(struct project *project, const struct command *command, const struct command *unmap)
{
    struct moment list = moment_beside(command->at, command->waits);
    return list_may_hold(project, list, unmap) && list_is_known(project, list);
}

/* A queue need not start on a command until it is flushed, so the host may wait for ever for one that another queue
 * holds behind the unmap. A wait on the unmap's own queue or event flushes it. */
static void note_flushes(struct consumers *consumers, const struct command *command, enum hold hold, struct path *path)
{
    struct completion *completion = &consumers->completion;
    struct project *project = completion->walk.project;
    bool is_elsewhere = is_on_other_queue(completion, command, path, false);
    bool blocks = command->may_block || command->kind == CALL_FINISH || command->kind == CALL_WAIT;
    bool is_awaited = hold == HOLD_STATED && waits_for_unmap(project, command, completion->first);
    if (command->queue ? !is_elsewhere && (blocks || command->is_opaque || command->kind == CALL_FLUSH ||
                                           command->kind == CALL_RELEASE_QUEUE)
                       : is_awaited)
        path->phase |= PHASE_FLUSHED;
    if (is_elsewhere && is_awaited) {
        path->phase |= PHASE_AWAITED_ELSEWHERE;
        consumers->listener = command;
    }
    if (blocks && hold != HOLD_NONE &&
        (path->phase & (PHASE_FLUSHED | PHASE_AWAITED_ELSEWHERE)) == PHASE_AWAITED_ELSEWHERE)
        add_consumer(consumers, HAZARD_UNFLUSHED, consumers->listener, !path->is_obscure);
}

static bool has_one_source(const struct object *memory)
{
    return memory->values->len == 1 && !memory->may_be_unknown;
}

static enum response judge_consumer(struct completion *completion, const struct command *command, enum hold hold,
                                    struct path *path)
{
    struct consumers *consumers = (struct consumers *)completion;
    struct usage usage = usage_of(completion->walk.project, command, consumers->memory, path->has_moved[WATCH_MEMORY]);
    if (usage.relation < RELATION_SIBLING || (consumers->was_only_read && usage.writing == WRITES_NOT) ||
        !command->queue)
        return RESPONSE_GO_ON;

    if (hold == HOLD_STATED)
        return RESPONSE_GO_ON;
    consumers->is_named_apart =
        usage_of(completion->walk.project, command, consumers->named, path->has_moved[WATCH_MEMORY]).relation <
        RELATION_SIBLING;
    consumers->is_plain_use =
        usage.relation == RELATION_SAME ||
        (!consumers->is_named_apart &&
         (has_one_source(consumers->memory) || command_names(completion->walk.project, command, consumers->memory)));
    if (is_on_other_queue(completion, command, path, usage.relation == RELATION_SAME)) {
        if (may_be_first_round(completion, command, path)) {
            path->phase |= PHASE_LATER_ROUND;
            return RESPONSE_GO_ON;
        }
        /* Siblings that are used on two queues stay distinct objects. */
        if (usage.relation == RELATION_SIBLING)
            return RESPONSE_GO_ON;
        if (consumers->is_named_apart) {
            add_consumer(consumers, HAZARD_OTHER_QUEUE, command, false);
            return RESPONSE_GO_ON;
        }
        add_consumer(consumers, HAZARD_OTHER_QUEUE, command, !path->is_obscure && !consumers->is_outside);
    } else if (hold == HOLD_NONE) {
        add_consumer(consumers, HAZARD_SAME_QUEUE, command, !path->is_obscure);
    } else if (!command->blocks && completion->first->kind == CALL_UNMAP) {
        add_consumer(consumers, HAZARD_IN_ORDER, command, true);
    }
    return RESPONSE_HOLD;
}

static enum response visit_command(struct completion *completion, const struct command *command, enum hold hold,
                                   struct path *path)
{
    struct consumers *consumers = (struct consumers *)completion;
    if (completion->first->event && !consumers->has_one_queue)
        note_flushes(consumers, command, hold, path);
    if (ends_memory(consumers, command, path) && !(path->phase & PHASE_AWAITED_ELSEWHERE))
        return RESPONSE_STOP;
    enum response response = judge_consumer(completion, command, hold, path);
    bool holds_queue = (response == RESPONSE_HOLD && command->order == ORDER_IN_ORDER) ||
                       (hold == HOLD_STATED && command->kind == CALL_BARRIER);
    return holds_queue && consumers->has_one_queue ? RESPONSE_STOP : response;
}

/* The owner's declaration is met again, in a loop. */
static bool visit_host(struct completion *completion, struct moment at, const struct action *action, struct path *path)
{
    (void)action, (void)path;
    const struct location *owner = ((struct consumers *)completion)->owner;
    return at.node != owner->symbol->definition || at.activation != owner->activation;
}

static void note_end(struct walk *walk, const struct path *path)
{
    struct consumers *consumers = (struct consumers *)walk;
    bool is_held = false;
    for (unsigned i = 1; i < consumers->completion.follower_count; i++)
        is_held |= path->facts >> i & 1 && consumers->completion.followers[i].holds_queue;
    consumers->is_unheld_at_end |= !is_held && !path->is_obscure;
}

static bool may_be_used_outside(struct project *project, const struct object *memory)
{
    const struct location *root = memory->location;
    while (root->parent)
        root = root->parent;
    const struct symbol *variable = root->kind == LOCATION_VARIABLE ? root->symbol : NULL;
    if (variable && variable->kind == SYMBOL_LOCAL &&
        (variable->type->kind == TYPE_RECORD || variable->type->kind == TYPE_ARRAY))
        return false;
    FOR_EACH (struct value *, value, memory->values)
        if (value_is_stored(project, value))
            return true;
    return memory->may_be_unknown;
}

/* Where a function of a library returns, its caller may go on with any of the others. A caller that is given the
 * unmap's event is left to use it. */
static void find_outside_consumers(struct project *project, struct consumers *consumers)
{
    const struct command *unmap = consumers->completion.first;
    const struct node *outermost = activation_outermost(unmap->at.activation)->frame->function;
    consumers->is_outside = true;
    unsigned doubtful_left = MOST_DOUBTFUL_USES;
    FOR_EACH (struct node *, call, unmap->event ? NULL : link_known_calls(project)) {
        bool is_candidate = node_function(call) && node_function(call) != outermost &&
                            call_argument(call, ROLE_QUEUE) &&
                            lists_meet(call->unit->programs, outermost->unit->programs);
        FOR_EACH (struct frame *, frame, is_candidate ? flow_frames(project, call) : NULL) {
            struct command *command = command_at(project, (struct moment){activation_of(project, frame), call});
            struct path path = {.has_moved = {[WATCH_MEMORY] = true}};
            enum hold hold = unmap->order == ORDER_IN_ORDER ? HOLD_BY_QUEUE : HOLD_NONE;
            unsigned before = consumers->inquiry->hazards->len;
            if (!kind_maps(command->kind) && !is_on_other_queue(&consumers->completion, command, &path, false))
                judge_consumer(&consumers->completion, command, hold, &path);
            if (consumers->inquiry->hazards->len > before && (consumers->is_plain_use || !--doubtful_left))
                return;
        }
    }
}

static void find_consumers(struct inquiry *inquiry, struct moment start)
{
    struct project *project = inquiry->project;
    const struct command *unmap = command_at(project, start);
    if (!unmap->queue || !unmap->pointer)
        return;
    bool is_svm = unmap->kind == CALL_SVM_UNMAP;
    struct consumers consumers = {
        /* SVM unmaps get only what is shown to be needed. */
        .completion = {.walk.leave = note_end,
                       .first = unmap,
                       .trusts_unknown_queues = is_svm,
                       .on_command = visit_command},
        .inquiry = inquiry,
        .memory = is_svm ? unmap->pointer : unmap->memory,
        .has_one_queue = has_one_queue(project, start.node->unit),
        .was_only_read = was_only_read(project, unmap),
    };
    if (consumers.has_one_queue && unmap->order == ORDER_IN_ORDER &&
        (is_svm || project->settings->barriers != BARRIERS_ALWAYS))
        return;
    consumers.named = ARENA_NEW(project->arena, struct object);
    *consumers.named = *consumers.memory;
    consumers.named->goes_by_name = true;
    consumers.owner = is_svm ? NULL : object_owner(project, unmap->memory);
    if (consumers.owner) {
        consumers.completion.walk.within = consumers.owner->activation;
        consumers.completion.on_host = visit_host;
    }
    follow_to_completion(inquiry, &consumers.completion, consumers.memory);
    if (inquiry->is_final && consumers.completion.walk.has_left && consumers.is_unheld_at_end && !is_svm &&
        may_be_used_outside(project, unmap->memory))
        find_outside_consumers(project, &consumers);
}

void find_unmap_hazards(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        if (call_kind(call) != CALL_UNMAP && call_kind(call) != CALL_SVM_UNMAP)
            continue;
        struct inquiry inquiry = {project, find_consumers, hazards, .is_thorough = true};
        struct answer is_complete = inquire(&inquiry, call);
        if (surely(is_complete))
            continue;
        struct moment at = {activation_of(project, flow_frames(project, call)->pdata[0]), call};
        struct hazard *hazard = add_hazard(&inquiry, HAZARD_UNFOLLOWED, at, (struct moment){0});
        hazard->is_certain = false;
        hazard->doubt = is_complete.doubt;
    }
}
