/* From each unmap: the first commands that use its memory without being held behind it. */
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/ordering.h"
#include "proofs/ordering/usage.h"

struct consumers {
    struct completion completion;
    const struct object *memory;
    bool was_only_read;
    bool is_outside;       /* the command at hand lies on no path that was walked */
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
    struct hazard *hazard = add_hazard(completion->walk.project, kind, completion->first->at, command->at);
    hazard->is_certain = is_certain;
    hazard->is_outside = consumers->is_outside;
}

enum { PHASE_LATER_ROUND = 1 };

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
    if (is_on_other_queue(completion, command, path, usage.relation == RELATION_SAME)) {
        if (may_be_first_round(completion, command, path)) {
            path->phase |= PHASE_LATER_ROUND;
            return RESPONSE_GO_ON;
        }
        /* Siblings that are used on two queues stay distinct objects. */
        if (usage.relation == RELATION_SIBLING)
            return RESPONSE_GO_ON;
        add_consumer(consumers, HAZARD_OTHER_QUEUE, command, !path->is_obscure && !consumers->is_outside);
    } else if (hold == HOLD_NONE) {
        add_consumer(consumers, HAZARD_SAME_QUEUE, command, !path->is_obscure);
    } else if (!command->may_block && completion->first->kind == CALL_UNMAP) {
        add_consumer(consumers, HAZARD_IN_ORDER, command, true);
    }
    return RESPONSE_HOLD;
}

static void note_end(struct walk *walk, const struct path *path)
{
    struct consumers *consumers = (struct consumers *)walk;
    bool is_held = false;
    for (unsigned i = 1; i < consumers->completion.follower_count; i++)
        is_held |= path->facts >> i & 1 && consumers->completion.followers[i].holds_queue;
    consumers->is_unheld_at_end |= !is_held && !path->is_obscure;
}

static bool is_kept_in_local(const struct location *location)
{
    while (location->parent)
        location = location->parent;
    const struct symbol *variable = location->kind == LOCATION_VARIABLE ? location->symbol : NULL;
    return variable && variable->kind == SYMBOL_LOCAL &&
           (variable->type->kind == TYPE_RECORD || variable->type->kind == TYPE_ARRAY);
}

/* Where a function of a library returns, its caller may go on with any of the others. A caller that is given the
 * unmap's event is left to use it. */
static void find_outside_consumers(struct project *project, struct consumers *consumers)
{
    const struct command *unmap = consumers->completion.first;
    const struct node *outermost = activation_outermost(unmap->at.activation)->frame->function;
    consumers->is_outside = true;
    FOR_EACH (struct node *, call, unmap->event ? NULL : link_known_calls(project)) {
        bool is_candidate = node_function(call) && node_function(call) != outermost &&
                            call_argument(call, ROLE_QUEUE) &&
                            lists_meet(call->unit->programs, outermost->unit->programs);
        FOR_EACH (struct frame *, frame, is_candidate ? flow_frames(project, call) : NULL) {
            struct command *command = command_at(project, (struct moment){activation_of(project, frame), call});
            struct path path = {.has_moved = {[WATCH_MEMORY] = true}};
            enum hold hold = unmap->order == ORDER_IN_ORDER ? HOLD_BY_QUEUE : HOLD_NONE;
            unsigned before = project->ordering->hazards->len;
            if (!command_is_map(command) && !is_on_other_queue(&consumers->completion, command, &path, false))
                judge_consumer(&consumers->completion, command, hold, &path);
            if (project->ordering->hazards->len > before)
                return;
        }
    }
}

static bool find_consumers(struct project *project, struct moment start, bool is_final)
{
    const struct command *unmap = command_at(project, start);
    if (!unmap->queue || !unmap->pointer)
        return false;
    struct consumers consumers = {
        .completion = {.walk.leave = note_end, .first = unmap, .on_command = judge_consumer},
        .memory = unmap->kind == CALL_UNMAP ? unmap->memory : unmap->pointer,
        .was_only_read = was_only_read(project, unmap),
    };
    /* SVM unmaps get only what is shown to be needed. */
    consumers.completion.trusts_unknown_queues = unmap->kind == CALL_SVM_UNMAP;
    follow_to_completion(project, &consumers.completion, consumers.memory);
    const struct walk *walk = &consumers.completion.walk;
    if (is_final && walk->has_left && consumers.is_unheld_at_end && unmap->kind == CALL_UNMAP &&
        !is_kept_in_local(unmap->memory->location))
        find_outside_consumers(project, &consumers);
    return walk->has_left;
}

void find_unmap_hazards(struct project *project)
{
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_UNMAP || call_kind(call) == CALL_SVM_UNMAP)
            ask_in_each_context(project, call, find_consumers);
}
