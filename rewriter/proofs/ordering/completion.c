#include "proofs/ordering/completion.h"

#include "facts/link/link.h"

/* The variable that took the first command's event now holds another. The lower bits are the visitor's. */
enum { PHASE_EVENT_LOST = 1 << 16 };

static bool has_follower(const struct path *path, unsigned index)
{
    return index == 0 || path->facts >> index & 1;
}

static void add_follower(struct completion *completion, struct path *path, struct follower_command wanted)
{
    unsigned index = 1;
    while (index < completion->follower_count && (completion->followers[index].command != wanted.command ||
                                                  completion->followers[index].holds_queue != wanted.holds_queue))
        index++;
    /* Without it, later commands may look less ordered than they are. */
    if (index == MAX_FOLLOWERS) {
        path->is_obscure = true;
        return;
    }
    completion->followers[index] = wanted;
    completion->follower_count = MAX(completion->follower_count, index + 1);
    path->facts |= 1ULL << index;
}

static bool is_in_order(const struct completion *completion, const struct command *command)
{
    return command->order == ORDER_IN_ORDER || (command->order == ORDER_UNKNOWN && completion->trusts_unknown_queues);
}

static bool may_share_queue(const struct completion *completion, unsigned index, const struct command *command,
                            const struct path *path)
{
    return relate_queues(completion->walk.project, completion->followers[index].command->queue, command->queue,
                         index == 0 && path->has_moved[WATCH_QUEUE]) >= RELATION_UNTOLD;
}

bool is_on_other_queue(const struct completion *completion, const struct command *command, const struct path *path,
                       bool is_same_memory)
{
    const struct object *first = completion->first->queue, *later = command->queue;
    if (!later)
        return false;
    enum relation relation = relate_queues(completion->walk.project, first, later, path->has_moved[WATCH_QUEUE]);
    bool is_one_of_many = location_is_indexed(first->location) || location_is_indexed(later->location) ||
                          (path->has_moved[WATCH_QUEUE] && first->location == later->location);
    return relation == RELATION_DISTINCT || (relation == RELATION_MAYBE && is_one_of_many && is_same_memory);
}

static bool waits_for_follower(const struct completion *completion, struct moment list, const struct path *path)
{
    struct project *project = completion->walk.project;
    const struct command *first = completion->first;
    bool is_lost = path->phase & PHASE_EVENT_LOST &&
                   location_of(project, list) == location_of(project, moment_beside(first->at, first->event));
    for (unsigned i = is_lost; list.node && i < completion->follower_count; i++)
        if (has_follower(path, i) && list_may_hold(project, list, completion->followers[i].command))
            return true;
    return false;
}

static enum hold hold_of(const struct completion *completion, const struct command *command, const struct path *path)
{
    if (waits_for_follower(completion, moment_beside(command->at, command->waits), path))
        return HOLD_STATED;
    bool waits_for_all = command->kind == CALL_FINISH ||
                         ((command->kind == CALL_BARRIER || command->kind == CALL_MARKER) && !command->waits);
    for (unsigned i = 0; i < completion->follower_count; i++)
        if (has_follower(path, i) && (waits_for_all || completion->followers[i].holds_queue) &&
            may_share_queue(completion, i, command, path))
            return HOLD_STATED;
    bool is_behind = is_in_order(completion, completion->first) && may_share_queue(completion, 0, command, path);
    return !is_behind ? HOLD_NONE : command->kind == CALL_BARRIER ? HOLD_STATED : HOLD_BY_QUEUE;
}

/* Whether a follower is on a command's queue already; with `must_hold`, one that holds that queue. */
static bool has_follower_beside(const struct completion *completion, const struct command *command,
                                const struct path *path, bool must_hold)
{
    for (unsigned i = 0; i < completion->follower_count; i++)
        if (has_follower(path, i) && (completion->followers[i].holds_queue || !must_hold) &&
            relate(completion->walk.project, completion->followers[i].command->queue, command->queue, false) ==
                RELATION_SAME)
            return true;
    return false;
}

static void note_command(struct completion *completion, const struct command *command, enum hold hold,
                         struct path *path)
{
    struct project *project = completion->walk.project;
    const struct command *first = completion->first;
    if (hold == HOLD_NONE) {
        const struct location *event = location_of(project, moment_beside(command->at, command->event));
        if (event && !location_is_indexed(event) &&
            event == location_of(project, moment_beside(first->at, first->event)))
            path->phase |= PHASE_EVENT_LOST;
        return;
    }
    bool holds_queue = hold == HOLD_STATED && (command->kind == CALL_BARRIER || is_in_order(completion, command)) &&
                       !has_follower_beside(completion, command, path, true);
    if (holds_queue || command->event ||
        (hold == HOLD_STATED && !has_follower_beside(completion, command, path, false)))
        add_follower(completion, path, (struct follower_command){command, holds_queue});
}

static bool enqueues(const struct command *command)
{
    return command->queue && command->kind != CALL_FLUSH && command->kind != CALL_QUERY_QUEUE &&
           command->kind != CALL_RELEASE_QUEUE;
}

static bool is_blocking_tested(struct project *project, const struct command *command)
{
    FOR_EACH_NODE (name, call_argument(command->at.node, ROLE_BLOCKING))
        FOR_EACH (struct node *, reference,
                  node_variable(name) || node_is(name, NODE_MEMBER)
                      ? link_references(project, name->unit, node_bare(name)->symbol)
                      : NULL)
            if (node_is(node_statement(reference), NODE_IF) && !node_within(reference, command->at.node))
                return true;
    return false;
}

static bool visit_command(struct completion *completion, const struct command *command, struct path *path)
{
    bool is_ordered = enqueues(command) || command->kind == CALL_WAIT;
    enum hold hold = is_ordered ? hold_of(completion, command, path) : HOLD_NONE;
    enum response response =
        completion->on_command ? completion->on_command(completion, command, hold, path) : RESPONSE_GO_ON;
    if (response == RESPONSE_STOP)
        return false;
    hold = response == RESPONSE_HOLD ? HOLD_STATED : hold;
    if (hold != HOLD_NONE && (command->blocks || command->kind == CALL_WAIT || command->kind == CALL_FINISH)) {
        if (completion->waits)
            list_add_once(completion->waits, command);
        return false;
    }
    /* One that blocks only sometimes may be followed by a wait for the other times. */
    if (hold != HOLD_NONE && command->may_block) {
        path->is_obscure |= is_blocking_tested(completion->walk.project, command);
        if (completion->waits)
            list_add_once(completion->waits, command);
    }
    /* Unseen code that is given the queue or an event may wait for it. */
    path->is_obscure |= command->is_opaque && (command->queue ? may_share_queue(completion, 0, command, path)
                                                              : completion->first->event != NULL);
    if (enqueues(command))
        note_command(completion, command, hold, path);
    return true;
}

static bool visit(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct completion *completion = (struct completion *)walk;
    switch (action->kind) {
    case ACTION_COMMAND:
    case ACTION_FOREIGN:
        return visit_command(completion, command_at(walk->project, at), path);
    case ACTION_POLL:
        return !waits_for_follower(completion, moment_beside(at, action->operand), path);
    case ACTION_CALL:
        /* The callback may tell the host, in any way. */
        path->is_obscure |= waits_for_follower(completion, moment_beside(at, action->operand), path);
        return true;
    default:
        return !completion->on_host || completion->on_host(completion, at, action, path);
    }
}

/* What the first command used is not null. */
static bool pass_test(struct walk *walk, int watch, bool is_null, struct path *path)
{
    (void)walk, (void)watch, (void)path;
    return !is_null;
}

static void prepare(struct completion *completion, const struct object *memory)
{
    struct walk *walk = &completion->walk;
    walk->start = completion->first->at;
    walk->is_pending = true;
    walk->ignores = CONDUCT_LOCKS | (completion->on_host ? 0 : CONDUCT_ACCESSES);
    walk->visit = visit;
    walk->test = pass_test;
    walk->watched[WATCH_MEMORY] = memory ? memory->location : NULL;
    walk->watched[WATCH_QUEUE] = completion->first->queue->location;
    completion->followers[0] = (struct follower_command){completion->first, false};
    completion->follower_count = 1;
}

void follow_to_completion(struct inquiry *inquiry, struct completion *completion, const struct object *memory)
{
    prepare(completion, memory);
    inquiry_walk(inquiry, &completion->walk);
}

struct answer follow_once(struct project *project, struct completion *completion, const struct object *memory)
{
    prepare(completion, memory);
    completion->walk.project = project;
    completion->walk.steps_left = settings_budget(project->settings, USUAL_STEPS);
    return walk_paths(&completion->walk);
}
