#include "proofs/ordering/holdups.h"

#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "proofs/ordering/completion.h"

/* The time from a user event's creation until it is set. */
struct open_event {
    struct inquiry inquiry;
    GHashTable *passed; /* the calls that may run in that time */
    bool may_linger;    /* its thread may wait for something in that time */
    bool is_unbounded;  /* those are not all */
};

struct open_walk {
    struct walk walk;
    struct open_event *event;
    GPtrArray *holders; /* struct object */
};

enum { PHASE_EVENT_MOVED = 1 };

bool host_may_wait(struct project *project, struct moment at, const struct action *action)
{
    const struct command *command =
        action->kind == ACTION_COMMAND || action->kind == ACTION_FOREIGN ? command_at(project, at) : NULL;
    return action->kind == ACTION_POLL || (command && (command->may_block || command->is_opaque ||
                                                       command->kind == CALL_WAIT || command->kind == CALL_FINISH));
}

static bool visit_open(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct open_walk *open = (struct open_walk *)walk;
    g_hash_table_add(open->event->passed, at.node);
    open->event->may_linger |= action->kind == ACTION_LOCK || host_may_wait(walk->project, at, action);
    if (action->kind == ACTION_ASSIGN && replaces_result(walk->project, walk->start, open->holders, at))
        path->phase |= PHASE_EVENT_MOVED;
    const struct object *set =
        action->kind == ACTION_SIGNAL ? object_at(walk->project, moment_beside(at, action->operand)) : NULL;
    FOR_EACH (struct object *, holder, set ? open->holders : NULL) {
        bool is_wrapped =
            !path->phase && set->location->kind == LOCATION_FIELD && set->location->parent == holder->location;
        if (is_wrapped || relate(walk->project, holder, set, path->phase) == RELATION_SAME)
            return false;
    }
    return true;
}

static void follow_open(struct inquiry *inquiry, struct moment start)
{
    struct open_event *event = (struct open_event *)inquiry;
    struct open_walk open = {{.start = start, .is_literal = true, .spans_builds = true, .visit = visit_open},
                             event,
                             objects_of_result(inquiry->project, start)};
    inquiry_walk(inquiry, &open.walk);
    event->is_unbounded |= open.walk.has_left && inquiry->is_final;
}

static const struct open_event *open_event_of(struct project *project, const struct node *creation)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, creation, NULL, 0});
    if (!*slot) {
        struct open_event *event = *slot = ARENA_NEW(project->arena, struct open_event);
        *event =
            (struct open_event){{project, follow_open, .is_thorough = true}, .passed = arena_table(project->arena)};
        bool is_complete = surely(inquire(&event->inquiry, creation));
        event->is_unbounded |= !is_complete;
    }
    return *slot;
}

static bool may_run_apart(struct project *project, struct moment command, struct moment creation)
{
    return possibly(node_runs_on_thread(project, command.activation->frame, command.node)) ||
           possibly(node_runs_on_thread(project, creation.activation->frame, creation.node)) ||
           (runs_unseen(project, command.activation->frame) && !runs_unseen(project, creation.activation->frame));
}

const struct node *open_event_at(struct project *project, struct moment command)
{
    FOR_EACH (struct moment *, creation, moments_of_kind(project, CALL_CREATE_USER_EVENT)) {
        if (!lists_meet(creation->node->unit->programs, command.node->unit->programs))
            continue;
        const struct open_event *event = open_event_of(project, creation->node);
        if (event->is_unbounded || g_hash_table_contains(event->passed, command.node) ||
            (event->may_linger && may_run_apart(project, command, *creation)))
            return creation->node;
    }
    return NULL;
}

const GPtrArray *foreign_calls(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot;
    GPtrArray *calls = *slot = arena_list(project->arena);
    FOR_EACH (struct unit *, unit, project->hosts)
        FOR_EACH (struct node *, root, unit->roots)
            FOR_EACH_NODE (call, root->kind == NODE_FUNCTION ? root : NULL)
                if (call->kind == NODE_CALL && action_of(project, call).kind == ACTION_FOREIGN)
                    g_ptr_array_add(calls, call);
    return calls;
}

static bool may_wait_on_queue(struct project *project, struct node *call, const struct object *queue)
{
    FOR_EACH (struct frame *, frame, flow_frames(project, call)) {
        const struct command *other = command_at(project, (struct moment){activation_of(project, frame), call});
        if ((other->waits || other->is_opaque) && relate(project, queue, other->queue, true) >= RELATION_UNTOLD)
            return true;
    }
    return false;
}

bool may_be_held_up(struct project *project, const struct command *own, bool or_its_queue)
{
    if (own->waits)
        return true;
    FOR_EACH (struct node *, call, link_known_calls(project)) {
        const struct node *list = call_argument(call, ROLE_WAIT_LIST);
        bool has_list = call_kind(call) == CALL_FUNCTOR || (list && list->kind != NODE_DEFAULT && !node_is_null(list));
        bool may_hold = has_list && node_function(call) &&
                        (or_its_queue || own->order != ORDER_OUT_OF_ORDER || call_kind(call) == CALL_BARRIER);
        if (may_hold && may_wait_on_queue(project, call, own->queue))
            return true;
    }
    FOR_EACH (struct node *, call, foreign_calls(project))
        if (may_wait_on_queue(project, call, own->queue))
            return true;
    return false;
}

bool may_start_late(struct project *project, const struct command *command)
{
    return open_event_at(project, command->at) && may_be_held_up(project, command, false);
}
