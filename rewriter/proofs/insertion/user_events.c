/* Three things make a deadlock: an event that is still to be set, a command that it may hold back, and a wait that
 * comes before the setting. proofs/ordering/holdups.h finds the first two, and this file the third. */
#include "proofs/insertion/user_events.h"

#include "facts/calls/calls.h"
#include "facts/coverage/coverage.h"
#include "facts/link/link.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/holdups.h"
#include "proofs/ordering/waiting_kernels.h"

/* A call that sets a user event where no walk goes, so at any time: on a thread, in a callback, or in unseen code. */
static const struct node *stray_signal(struct project *project, const struct node *creation)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, creation, NULL, 0});
    FOR_EACH (struct value *, event, *slot ? NULL : flow_values(project, NULL, creation))
        FOR_EACH (struct escape *, escape, flow_escapes(project, event))
            if (escape->kind == ESCAPE_CALL && action_of(project, escape->call).kind == ACTION_FOREIGN &&
                !call_is_rare_command(escape->call))
                *slot = escape->call;
    FOR_EACH (struct unit *, unit, *slot ? NULL : project->hosts)
        FOR_EACH (struct node *, root, lists_meet(unit->programs, creation->unit->programs) ? unit->roots : NULL)
            FOR_EACH_NODE (call, root->kind == NODE_FUNCTION ? root : NULL)
                FOR_EACH (struct frame *, frame,
                          call->kind == NODE_CALL && call_sets_event(call) ? flow_frames(project, call) : NULL)
                    if (surely(node_runs_on_thread(project, frame, call)) ||
                        (root != node_function(creation) &&
                         (runs_unseen(project, frame) || possibly(node_runs_on_thread(project, frame, call)))))
                        *slot = call;
    *slot = *slot ? *slot : (void *)creation;
    return *slot == creation ? NULL : *slot;
}

struct signal_inquiry {
    struct inquiry inquiry;
    bool needs_wait;
    struct answer is_clear;
};

struct signal_walk {
    struct walk walk;
    struct signal_inquiry *asked;
};

enum { PHASE_HAS_WAITED = 1 };

static bool is_kept_in_array(struct project *project, struct moment creation)
{
    FOR_EACH (struct object *, holder, objects_of_result(project, creation))
        if (location_is_indexed(holder->location))
            return true;
    return false;
}

static bool visit_signals(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct signal_inquiry *asked = ((struct signal_walk *)walk)->asked;
    if (host_may_wait(walk->project, at, action))
        path->phase = PHASE_HAS_WAITED;
    if (action->kind == ACTION_SIGNAL && (path->phase || !asked->needs_wait)) {
        asked->is_clear =
            answer_unknown(node_place(at.node), "a wait could last for ever, as a user event is set only here");
        asked->inquiry.is_settled = true;
    }
    /* In a loop, what is set after the next creation is the next round's event. */
    bool is_renewed = call_kind(at.node) == CALL_CREATE_USER_EVENT &&
                      moments_of_kind(walk->project, CALL_CREATE_USER_EVENT)->len == 1 &&
                      !is_kept_in_array(walk->project, at);
    return !asked->inquiry.is_settled && !is_renewed;
}

static void follow_signals(struct inquiry *inquiry, struct moment start)
{
    struct signal_inquiry *asked = (struct signal_inquiry *)inquiry;
    struct signal_walk signals = {{.start = start,
                                   .is_literal = true,
                                   .spans_builds = true,
                                   .ignores = ~CONDUCT_COMMANDS,
                                   .visit = visit_signals},
                                  asked};
    inquiry_walk(inquiry, &signals.walk);
    if (signals.walk.has_left && inquiry->is_final)
        asked->is_clear = answer_and(
            asked->is_clear,
            answer_unknown(node_place(activation_outermost(start.activation)->frame->function),
                           "a wait could last for ever, if a user event is set only after this function returns"));
}

/* Whether no user event is set after a node: at all, or after the host has then waited for something. */
static struct answer no_signal_follows(struct project *project, const struct node *creation, const struct node *node,
                                       bool needs_wait)
{
    const struct node *stray = stray_signal(project, creation);
    if (stray)
        return answer_unknown(node_place(stray),
                              "a wait could last for ever, as a user event may be set here at any time");
    struct signal_inquiry asked = {{project, follow_signals, .is_thorough = true}, needs_wait, answer_of(true)};
    struct answer is_complete = inquire(&asked.inquiry, node);
    return answer_and(asked.is_clear, is_complete);
}

/* A call that hands the driver a function which may lead to a node; or NULL. */
static const struct node *callback_around(struct project *project, const struct node *node)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_ptr_array_add(nodes, (void *)node);
    g_autoptr(GList) calls = g_hash_table_get_keys(calls_leading_to(project, nodes));
    const struct node *first = NULL;
    for (const GList *call = calls; call; call = call->next)
        if (call->data != node && call_takes_callback(call->data) &&
            (!first || span_compare(node_place(call->data), node_place(first)) < 0))
            first = call->data;
    return first;
}

static struct answer user_events_are_seen(struct project *project)
{
    FOR_EACH (struct span *, mention, unseen_mentions(project, "clCreateUserEvent"))
        return answer_unknown(*mention, "a wait could last for ever, as code that is not parsed makes a user event");
    return answer_of(true);
}

struct answer wait_ends(struct project *project, const struct insertion *insertion)
{
    const struct node *callback = insertion->stall == STALLS_HOST ? callback_around(project, insertion->at.node) : NULL;
    if (callback)
        return answer_unknown(node_place(callback), "a wait could last for ever in a callback of the driver");
    const struct command *awaited = call_known(insertion->awaited.node)
                                        ? command_at(project, insertion->awaited)
                                        : &(struct command){.queue = (struct object *)insertion->object};
    if (insertion->stall == STALLS_HOST && awaited->waits && unit_is_in_library(awaited->at.node->unit) &&
        !list_is_known(project, moment_beside(awaited->at, awaited->waits)))
        return answer_unknown(node_place(awaited->waits),
                              "a wait could last for ever, if the caller gives a user event here");
    struct moment place = insertion->owner.node ? insertion->owner : insertion->at;
    const struct node *creation = open_event_at(project, place);
    struct answer are_seen =
        answer_and(user_events_are_seen(project), no_kernel_holds(project, place, awaited, insertion->awaits_queue));
    if (!surely(are_seen) || !creation || !may_be_held_up(project, awaited, insertion->awaits_queue))
        return are_seen;
    const struct node *from =
        insertion->is_before && insertion->owner.node ? insertion->owner.node : insertion->at.node;
    return no_signal_follows(project, creation, from, insertion->stall == STALLS_QUEUE);
}

struct answer order_can_be_kept(struct project *project, struct moment earlier, struct moment later)
{
    struct answer is_free = no_kernel_holds(project, earlier, command_at(project, earlier), false);
    if (!surely(is_free))
        return is_free;
    const struct node *creation = open_event_at(project, earlier);
    struct answer are_seen = user_events_are_seen(project);
    if ((surely(are_seen) && !creation) || !may_be_held_up(project, command_at(project, earlier), false))
        return answer_of(true);
    if (!surely(are_seen))
        return are_seen;
    g_autoptr(GPtrArray) waits = g_ptr_array_new();
    struct completion completion = {
        .walk.is_thorough = true, .first = command_at(project, later), .trusts_unknown_queues = true, .waits = waits};
    if (completion.first->may_block)
        g_ptr_array_add(waits, (void *)completion.first);
    struct answer is_safe = completion.first->blocks ? answer_of(true) : follow_once(project, &completion, NULL);
    /* Past the end of this chain, any wait may be for it. */
    if (completion.walk.has_left)
        is_safe = answer_and(is_safe, no_signal_follows(project, creation, later.node, true));
    FOR_EACH (struct command *, wait, waits)
        is_safe = answer_and(is_safe, no_signal_follows(project, creation, wait->at.node, false));
    return is_safe;
}
