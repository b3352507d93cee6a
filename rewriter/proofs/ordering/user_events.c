#include "proofs/ordering/user_events.h"

#include "facts/link/link.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/ordering.h"

static unsigned count_creations(struct project *project, const struct unit *beside)
{
    unsigned count = 0;
    FOR_EACH (struct node *, call, link_known_calls(project))
        count += call_kind(call) == CALL_CREATE_USER_EVENT && lists_meet(call->unit->programs, beside->programs);
    return count;
}

bool has_user_events(struct project *project, const struct unit *unit)
{
    return count_creations(project, unit) > 0;
}

bool may_be_held_up(struct project *project, struct moment command, bool or_its_queue)
{

    const struct command *own = command_at(project, command);
    if (!has_user_events(project, command.node->unit))
        return false;
    if (own->waits)
        return true;
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        bool may_hold = node_function(call) &&
                        (or_its_queue || own->order != ORDER_OUT_OF_ORDER || call_kind(call) == CALL_BARRIER);
        FOR_EACH (struct frame *, frame,
                  may_hold && call_argument(call, ROLE_QUEUE) ? flow_frames(project, call) : NULL) {
            const struct command *other = command_at(project, (struct moment){activation_of(project, frame), call});
            if (other->waits && relate(project, own->queue, other->queue, true) >= RELATION_UNTOLD)
                return true;
        }
    }
    return false;
}

enum { PHASE_HAS_WAITED = 1 };

struct signals {
    struct walk walk;
    bool needs_wait, is_found;
};

static bool visit(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct signals *signals = (struct signals *)walk;
    const struct command *command = action->kind == ACTION_COMMAND ? command_at(walk->project, at) : NULL;
    if (command && (command->may_block || command->kind == CALL_WAIT || command->kind == CALL_FINISH))
        path->phase = PHASE_HAS_WAITED;
    signals->is_found |= action->kind == ACTION_SIGNAL && (path->phase || !signals->needs_wait);

    /* In a loop, what is set after the next creation is the next round's event. */
    bool is_renewed =
        command && command->kind == CALL_CREATE_USER_EVENT && count_creations(walk->project, at.node->unit) == 1;
    return !signals->is_found && !is_renewed;
}

static bool find_signal(struct project *project, struct moment at, bool needs_wait)
{
    if (!has_user_events(project, at.node->unit))
        return false;
    struct signals signals = {{project, at, .is_thorough = true, .visit = visit}, needs_wait, false};
    walk_paths(&signals.walk);
    if (signals.is_found || signals.walk.is_cut_short || !signals.walk.has_left)
        return signals.is_found || signals.walk.is_cut_short;

    const GPtrArray *callers = callers_of(project, activation_outermost(at.activation)->frame);
    FOR_EACH (struct occurrence *, caller, callers) {
        struct moment extended = {activation_called_from(project, at.activation, *caller), at.node};
        if (!extended.activation || extended.activation->depth > MAX_CALLERS_DEEP ||
            find_signal(project, extended, needs_wait))
            return true;
    }
    return !callers || !callers->len;
}

bool signal_may_follow(struct project *project, struct moment at)
{
    return find_signal(project, at, false);
}

bool signal_may_follow_wait(struct project *project, struct moment at)
{
    return find_signal(project, at, true);
}

bool signal_may_follow_completion(struct project *project, struct moment command)
{
    g_autoptr(GPtrArray) waits = g_ptr_array_new();
    struct completion completion = {
        .walk.is_thorough = true, .first = command_at(project, command), .trusts_unknown_queues = true, .waits = waits};
    if (completion.first->may_block)
        return signal_may_follow(project, command);
    follow_to_completion(project, &completion, NULL);
    FOR_EACH (struct command *, wait, waits)
        if (signal_may_follow(project, wait->at))
            return true;
    return false;
}
