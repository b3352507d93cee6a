#include "proofs/ordering/holdups.h"

#include "facts/calls/calls.h"
#include "facts/link/link.h"
#include "facts/values/flags.h"
#include "model/kernel.h"
#include "model/token.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/usage.h"
#include "scan/scan.h"

#include <string.h>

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

static const enum call_kind LAUNCHES[] = {CALL_LAUNCH, CALL_FUNCTOR};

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

/* The calls that are given a handle and have no row: rarer commands, and those of libraries. */
static const GPtrArray *foreign_calls(struct project *project)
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

/* The time from a launch until the host knows that it is complete. */
struct running_kernel {
    struct inquiry inquiry;
    GHashTable *passed; /* the calls and accesses that may run in that time */
    bool is_unbounded;
};

struct running_walk {
    struct completion completion;
    GHashTable *passed;
};

static enum response pass_command(struct completion *completion, const struct command *command, enum hold hold,
                                  struct path *path)
{
    (void)hold, (void)path;
    g_hash_table_add(((struct running_walk *)completion)->passed, command->at.node);
    return RESPONSE_GO_ON;
}

static bool pass_host(struct completion *completion, struct moment at, const struct action *action, struct path *path)
{
    (void)action, (void)path;
    g_hash_table_add(((struct running_walk *)completion)->passed, at.node);
    return true;
}

static void follow_running(struct inquiry *inquiry, struct moment start)
{
    struct running_kernel *kernel = (struct running_kernel *)inquiry;
    struct running_walk running = {{.walk.spans_builds = true,
                                    .trusts_unknown_queues = true,
                                    .first = command_at(inquiry->project, start),
                                    .on_command = pass_command,
                                    .on_host = pass_host},
                                   kernel->passed};
    follow_to_completion(inquiry, &running.completion, NULL);
    kernel->is_unbounded |= running.completion.walk.has_left && inquiry->is_final;
}

static bool may_be_running(struct project *project, struct moment launch, struct moment at)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, launch.node, NULL, 0});
    struct running_kernel *kernel = *slot;
    if (!kernel) {
        kernel = *slot = ARENA_NEW(project->arena, struct running_kernel);
        *kernel = (struct running_kernel){{project, follow_running, .is_thorough = true},
                                          .passed = arena_table(project->arena)};
        bool is_complete = surely(inquire(&kernel->inquiry, launch.node));
        kernel->is_unbounded |= !is_complete;
    }
    return kernel->is_unbounded || g_hash_table_contains(kernel->passed, at.node);
}

static bool is_on_thread(struct project *project, struct moment at)
{
    return surely(node_runs_on_thread(project, at.activation->frame, at.node));
}

/* Whether another thread may launch on an allocation while this one is to write to it. */
static bool may_be_shared(struct project *project, struct moment allocation, struct moment launch, struct moment at)
{
    return (is_on_thread(project, launch) || is_on_thread(project, at)) &&
           (value_is_stored(project, value_made_by(project, allocation, VALUE_SVM)) ||
            !is_on_thread(project, allocation));
}

const struct node *listening_kernel_at(struct project *project, struct moment at)
{
    FOR_EACH (struct moment *, allocation, moments_of_kind(project, CALL_SVM_ALLOCATE)) {
        struct value *memory = value_made_by(project, *allocation, VALUE_SVM);
        if (!memory || !(flags_of_value(project, memory).bits & MEM_SVM_ATOMICS))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(LAUNCHES); i++) {
            FOR_EACH (struct moment *, launch, moments_of_kind(project, LAUNCHES[i])) {
                const struct command *command = command_at(project, *launch);
                if (lists_meet(launch->node->unit->programs, at.node->unit->programs) && command->queue &&
                    usage_of(project, command, object_at(project, *allocation), true).relation >= RELATION_MAYBE &&
                    (may_be_shared(project, *allocation, *launch, at) || may_be_running(project, *launch, at)))
                    return launch->node;
            }
        }
    }
    return NULL;
}

static bool names_pipe(struct source *source)
{
    return word_from(source, 0, "pipe") || strstr(source->bytes, "read_pipe") || strstr(source->bytes, "write_pipe") ||
           strstr(source->bytes, "read_channel_") || strstr(source->bytes, "write_channel_");
}

/* Such kernels are often loaded as binaries, so any text of the project counts, and any host that makes a pipe. */
static bool uses_pipes(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    if (*slot)
        return *slot == GINT_TO_POINTER(2);
    bool uses = false;
    FOR_EACH (struct source *, source, project->sources)
        uses = uses || word_from(source, 0, "clCreatePipe") || strstr(source->bytes, "cl::Pipe") ||
               (file_kind(source->path) == FILE_KERNEL && names_pipe(source));
    FOR_EACH (const struct kernel_text *, text, project->kernel_texts)
        FOR_EACH (const struct unit *, unit, text->units)
            FOR_EACH (struct source *, source, unit->sources)
                uses = uses || names_pipe(source);
    *slot = GINT_TO_POINTER(1 + uses);
    return uses;
}

const struct node *piped_kernel_at(struct project *project, struct moment at)
{
    for (size_t i = 0; i < G_N_ELEMENTS(LAUNCHES) && uses_pipes(project); i++)
        FOR_EACH (struct moment *, launch, moments_of_kind(project, LAUNCHES[i]))
            if (lists_meet(launch->node->unit->programs, at.node->unit->programs) &&
                (is_on_thread(project, *launch) || is_on_thread(project, at) || may_be_running(project, *launch, at)))
                return launch->node;
    return NULL;
}
