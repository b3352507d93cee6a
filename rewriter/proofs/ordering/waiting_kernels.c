/* Where the project shows pipes or SVM atomics, every kernel that may be running counts: it can fill the device. Where
 * they only cannot be ruled out, as in a binary, a kernel counts if it may lie ahead of the awaited command and there
 * is something that it could wait for. */
#include "proofs/ordering/waiting_kernels.h"

#include "facts/calls/calls.h"
#include "facts/flow/identity.h"
#include "facts/values/flags.h"
#include "proofs/ordering/completion.h"
#include "proofs/ordering/holdups.h"
#include "proofs/ordering/usage.h"
#include "scan/scan.h"

#include <string.h>

enum sign { SIGN_PIPES = 1, SIGN_ATOMICS = 2, SIGN_INDIRECT_SVM = 4, SIGN_UNSEEN = 8, SIGN_KNOWN = 16 };

static const struct {
    const char *words;
    bool is_in_kernel;
    enum sign sign;
} SIGNS[] = {
    {"pipe read_pipe write_pipe read_pipe_block write_pipe_block read_channel_intel write_channel_intel "
     "read_channel_nb_intel write_channel_nb_intel read_channel_altera write_channel_altera read_channel_nb_altera "
     "write_channel_nb_altera",
     true, SIGN_PIPES},
    {"memory_scope_all_svm_devices memory_scope_all_devices atomic_int atomic_uint atomic_long atomic_ulong "
     "atomic_flag volatile",
     true, SIGN_ATOMICS},
    {"clCreatePipe clReadPipeIntelFPGA clWritePipeIntelFPGA clMapHostPipeIntelFPGA clEnqueueReadHostPipeINTEL "
     "clEnqueueWriteHostPipeINTEL clCreateStream",
     false, SIGN_PIPES},
    {"clSetKernelExecInfo setSVMPointers enableFineGrainedSystemSVM", false, SIGN_INDIRECT_SVM},
};

static bool has_word(const struct source *source, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = source->bytes; (at = strstr(at, word)); at += size)
        if (!g_ascii_isalnum(at[size]) && at[size] != '_')
            return true;
    return false;
}

/* A host may spell a function's name in a string, to load it. */
static unsigned signs_in(struct project *project, struct source *source, bool is_kernel)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, source, NULL, is_kernel});
    unsigned signs = GPOINTER_TO_UINT(*slot);
    for (size_t i = 0; !*slot && i < G_N_ELEMENTS(SIGNS); i++) {
        g_auto(GStrv) words = g_strsplit(SIGNS[i].is_in_kernel == is_kernel ? SIGNS[i].words : "", " ", -1);
        for (char **word = words; *word; word++)
            if (has_word(source, *word) && (!is_kernel || word_from(source, 0, *word)))
                signs |= SIGNS[i].sign;
    }
    if (!*slot && !is_kernel && has_word(source, "cl::Pipe"))
        signs |= SIGN_PIPES;
    *slot = GUINT_TO_POINTER(signs | SIGN_KNOWN);
    return signs | SIGN_KNOWN;
}

static unsigned signs_in_text(struct project *project, const struct kernel_text *text)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, text, NULL, 0});
    if (*slot)
        return GPOINTER_TO_UINT(*slot);
    unsigned signs = signs_in(project, text->source, true) | (text->may_be_replaced ? SIGN_UNSEEN : 0);
    FOR_EACH (const struct unit *, unit, text->units) {
        FOR_EACH (struct source *, source, unit->sources)
            signs |= signs_in(project, source, true);
        FOR_EACH (const struct inclusion *, inclusion, unit->inclusions)
            signs |= inclusion->path ? 0 : SIGN_UNSEEN;
    }
    *slot = GUINT_TO_POINTER(signs);
    return signs;
}

static unsigned signs_in_project(struct project *project)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, NULL, NULL, 0});
    unsigned signs = GPOINTER_TO_UINT(*slot) | SIGN_KNOWN;
    FOR_EACH (struct source *, source, *slot ? NULL : project->sources)
        signs |= signs_in(project, source, file_kind(source->path) == FILE_KERNEL);
    FOR_EACH (const struct kernel_text *, text, *slot ? NULL : project->kernel_texts)
        signs |= signs_in_text(project, text);
    *slot = GUINT_TO_POINTER(signs);
    return signs;
}

static unsigned signs_in_launch(struct project *project, const struct command *launch)
{
    static const char question;
    struct occurrence handle = {call_argument(launch->at.node, ROLE_KERNEL), launch->at.activation->frame};
    if (launch->is_opaque || !handle.node)
        return SIGN_UNSEEN;
    void **slot = project_memo(project, (struct memo_key){&question, handle.node, handle.frame, 0});
    if (!*slot) {
        struct identity identity = identify_kernel(project, handle);
        unsigned signs = SIGN_KNOWN | (identity.unseen || identity.may_be_binary ? SIGN_UNSEEN : 0);
        FOR_EACH (const struct kernel *, kernel, identity.kernels)
            signs |= signs_in_text(project, kernel->text);
        *slot = GUINT_TO_POINTER(signs);
    }
    return GPOINTER_TO_UINT(*slot);
}

/* A library that is given a queue may launch kernels on it. */
static bool may_launch(const struct command *command)
{
    return command->queue && (command->kind == CALL_LAUNCH || command->kind == CALL_FUNCTOR || command->is_opaque);
}

/* Those (struct command) of the programs that a unit is part of. */
static const GPtrArray *launches_beside(struct project *project, const struct unit *unit)
{
    static const char question;
    static const enum call_kind KINDS[] = {CALL_LAUNCH, CALL_FUNCTOR};
    void **slot = project_memo(project, (struct memo_key){&question, unit, NULL, 0});
    if (*slot)
        return *slot;
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        FOR_EACH (struct moment *, at, moments_of_kind(project, KINDS[i]))
            g_ptr_array_add(commands, command_at(project, *at));
    FOR_EACH (struct node *, call, foreign_calls(project))
        FOR_EACH (struct frame *, frame, flow_frames(project, call))
            g_ptr_array_add(commands, command_at(project, (struct moment){activation_of(project, frame), call}));
    *slot = arena_list(project->arena);
    FOR_EACH (struct command *, command, commands)
        if (may_launch(command) && lists_meet(command->at.node->unit->programs, unit->programs))
            g_ptr_array_add(*slot, command);
    return *slot;
}

/* What may run in some time after a node. */
struct period {
    GHashTable *passed;    /* calls and accesses */
    GHashTable *unflushed; /* after a launch: those before its queue is flushed */
    bool is_unbounded;
};

/* One for each frame of the node, since a wrapper launches many kernels. */
struct periods {
    struct inquiry inquiry;
    GHashTable *by_frame;
};

static struct period *period_from(struct inquiry *inquiry, struct moment start)
{
    struct arena *arena = inquiry->project->arena;
    GHashTable *by_frame = ((struct periods *)inquiry)->by_frame;
    struct period *period = g_hash_table_lookup(by_frame, start.activation->frame);
    if (!period) {
        period = ARENA_NEW(arena, struct period);
        *period = (struct period){arena_table(arena), arena_table(arena), false};
        g_hash_table_insert(by_frame, (void *)start.activation->frame, period);
    }
    return period;
}

struct period_walk {
    struct completion completion;
    struct period *period;
};

enum { PHASE_FLUSHED = 1 };

static bool pass_node(struct completion *completion, struct moment at, const struct action *action, struct path *path)
{
    (void)action;
    struct period *period = ((struct period_walk *)completion)->period;
    g_hash_table_add(period->passed, at.node);
    if (!(path->phase & PHASE_FLUSHED))
        g_hash_table_add(period->unflushed, at.node);
    return true;
}

static enum response pass_command(struct completion *completion, const struct command *command, enum hold hold,
                                  struct path *path)
{
    (void)hold;
    pass_node(completion, command->at, NULL, path);
    if (command->kind == CALL_FLUSH && relate(completion->walk.project, completion->first->queue, command->queue,
                                              path->has_moved[WATCH_QUEUE]) == RELATION_SAME)
        path->phase |= PHASE_FLUSHED;
    return RESPONSE_GO_ON;
}

/* Until the host knows that a launch is complete. */
static void follow_running(struct inquiry *inquiry, struct moment start)
{
    struct period_walk running = {{.walk.spans_builds = true,
                                   .trusts_unknown_queues = true,
                                   .first = command_at(inquiry->project, start),
                                   .on_command = pass_command,
                                   .on_host = pass_node},
                                  period_from(inquiry, start)};
    if (running.completion.first->queue)
        follow_to_completion(inquiry, &running.completion, NULL);
    running.period->is_unbounded |= running.completion.walk.has_left && inquiry->is_final;
}

static bool pass_any(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    return pass_node((struct completion *)walk, at, action, path);
}

/* Until the program ends. */
static void follow_rest(struct inquiry *inquiry, struct moment start)
{
    struct period_walk rest = {
        {.walk = {.start = start, .spans_builds = true, .ignores = ~CONDUCT_COMMANDS, .visit = pass_any}},
        period_from(inquiry, start)};
    inquiry_walk(inquiry, &rest.completion.walk);
    rest.period->is_unbounded |= rest.completion.walk.has_left && inquiry->is_final;
}

static const struct period *period_after(struct project *project, struct moment start, bool is_to_end)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, start.node, NULL, is_to_end});
    struct periods *periods = *slot;
    if (!periods) {
        periods = *slot = ARENA_NEW(project->arena, struct periods);
        *periods = (struct periods){{project, is_to_end ? follow_rest : follow_running, .is_thorough = true},
                                    arena_table(project->arena)};
        periods->inquiry.is_complete = inquire(&periods->inquiry, start.node);
    }
    struct period *period = period_from(&periods->inquiry, start);
    period->is_unbounded |= !surely(periods->inquiry.is_complete);
    return period;
}

static bool period_holds(const struct period *period, struct moment at)
{
    return period->is_unbounded || g_hash_table_contains(period->passed, at.node);
}

static bool is_on_thread(struct project *project, struct moment at)
{
    return surely(node_runs_on_thread(project, at.activation->frame, at.node));
}

static bool runs_apart(struct project *project, const struct command *launch, struct moment at)
{
    return is_on_thread(project, launch->at) || is_on_thread(project, at);
}

static bool may_be_running(struct project *project, const struct command *launch, struct moment at)
{
    return period_holds(period_after(project, launch->at, false), at);
}

/* Whether a launch may be running on an allocation that may have atomics; `is_sure`: whose flags name them. */
static bool runs_on_atomics(struct project *project, const struct command *launch, struct moment at, bool is_sure)
{
    FOR_EACH (struct moment *, allocation, moments_of_kind(project, CALL_SVM_ALLOCATE)) {
        struct value *memory = value_made_by(project, *allocation, VALUE_SVM);
        struct flags flags = memory ? flags_of_value(project, memory) : (struct flags){0};
        if ((is_sure ? !(flags.bits & MEM_SVM_ATOMICS) : flags_lack(flags, MEM_SVM_ATOMICS)) ||
            !lists_meet(allocation->node->unit->programs, at.node->unit->programs))
            continue;
        bool is_given = (!is_sure && signs_in_project(project) & SIGN_INDIRECT_SVM) ||
                        usage_of(project, launch, object_at(project, *allocation), true).relation >= RELATION_MAYBE;
        if (is_given && (may_be_running(project, launch, at) ||
                         (runs_apart(project, launch, at) &&
                          (value_is_stored(project, memory) || !is_on_thread(project, *allocation)))))
            return true;
    }
    return false;
}

/* The system's memory, an extension's or a caller's. */
static bool is_foreign_memory(struct project *project, struct moment argument)
{
    const struct type *type = argument.node ? type_referent(argument.node->type) : NULL;
    if (type && type_holds_svm(type))
        return type_mentions(type, "cl::SVMTraitAtomic");
    if (!type || (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY) || node_is_null(argument.node) ||
        (type->element && g_str_has_prefix(type->element->name, "_cl_")))
        return false;
    const GPtrArray *values = flow_values(project, argument.activation->frame, argument.node);
    return values_have(values, VALUE_UNKNOWN) || values_have(values, VALUE_ADDRESS) || !values_have(values, VALUE_SVM);
}

static struct object *launched_kernel(struct project *project, struct moment call)
{
    return object_at(project, moment_beside(call, call_argument(call.node, ROLE_KERNEL)));
}

static bool is_given_foreign_memory(struct project *project, const struct command *launch)
{
    static const enum call_kind KINDS[] = {CALL_SET_ARGUMENT, CALL_SET_SVM_ARGUMENT};
    for (unsigned i = 2; launch->kind == CALL_FUNCTOR && i < call_argument_count(launch->at.node); i++)
        if (is_foreign_memory(project, moment_beside(launch->at, call_argument_at(launch->at.node, i))))
            return true;
    for (size_t i = 0; !launch->is_opaque && i < G_N_ELEMENTS(KINDS); i++)
        FOR_EACH (struct moment *, setter, moments_of_kind(project, KINDS[i]))
            if (is_foreign_memory(project, moment_beside(*setter, call_argument(setter->node, ROLE_OBJECT))) &&
                relate(project, launched_kernel(project, launch->at), launched_kernel(project, *setter), true) >=
                    RELATION_UNTOLD)
                return true;
    return false;
}

static bool take_turns(struct project *project, const struct command *a, const struct command *b)
{
    return a->order == ORDER_IN_ORDER && b->order == ORDER_IN_ORDER &&
           (has_one_queue(project, a->at.node->unit) || relate(project, a->queue, b->queue, true) == RELATION_SAME);
}

/* Whether another unseen kernel may run beside a launch, and be still to reach the device at a moment. */
static bool may_await_partner(struct project *project, const struct command *launch, struct moment at)
{
    FOR_EACH (const struct command *, other, launches_beside(project, at.node->unit)) {
        if (take_turns(project, launch, other) || !(signs_in_launch(project, other) & SIGN_UNSEEN))
            continue;
        if (runs_apart(project, other, at) || is_on_thread(project, launch->at) ||
            (may_be_running(project, launch, other->at) &&
             (other->at.node == at.node || period_holds(period_after(project, at, true), other->at))))
            return true;
        const struct period *running = period_after(project, other->at, false);
        if (period_holds(running, at) && (other != launch || period_holds(running, launch->at)) &&
            (running->is_unbounded || g_hash_table_contains(running->unflushed, at.node) ||
             may_start_late(project, other)))
            return true;
    }
    return false;
}

/* A walk back from a wait, to where the host last waited for the same queue. */
struct backlog {
    struct walk walk;
    const struct object *queue;
    bool or_its_queue;
    bool has_launch; /* it met one, or a command with a wait list */
};

static bool visit_backlog(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct backlog *backlog = (struct backlog *)walk;
    const struct command *command =
        action->kind == ACTION_COMMAND || action->kind == ACTION_FOREIGN ? command_at(walk->project, at) : NULL;
    enum relation relation = command && command->queue ? relate_queues(walk->project, backlog->queue, command->queue,
                                                                       path->has_moved[WATCH_QUEUE])
                                                       : RELATION_DISTINCT;
    if (relation < RELATION_UNTOLD)
        return true;
    /* On a queue that is out of order, only a barrier holds a command back, and a blocking call was behind that too. */
    if (relation == RELATION_SAME &&
        (command->kind == CALL_FINISH ||
         (command->blocks && (command->order == ORDER_IN_ORDER || !backlog->or_its_queue))))
        return false;
    backlog->has_launch |= may_launch(command) || command->waits;
    return !backlog->has_launch;
}

/* Whether this thread has put nothing on the queue that could wait for a kernel, since it last waited for that queue.
 */
static bool has_no_backlog(struct project *project, struct moment at, const struct command *awaited, bool or_its_queue)
{
    if (!awaited->queue || awaited->waits)
        return false;
    struct backlog backlog = {{project, at, .is_backward = true, .is_thorough = true, .is_literal = true,
                               .spans_builds = true, .ignores = CONDUCT_LOCKS | CONDUCT_ACCESSES,
                               .steps_left = settings_budget(project->settings, USUAL_STEPS),
                               .watched[WATCH_QUEUE] = awaited->queue->location, .visit = visit_backlog},
                              awaited->queue,
                              or_its_queue,
                              false};
    return surely(walk_paths(&backlog.walk)) && !backlog.walk.has_left && !backlog.has_launch;
}

static struct answer held_by(const struct command *launch, const char *reason)
{
    return answer_unknown(node_place(launch->at.node), reason);
}

static struct answer no_kernel_is_seen_to_wait(struct project *project, struct moment at)
{
    FOR_EACH (const struct command *, launch, launches_beside(project, at.node->unit)) {
        if (signs_in_project(project) & SIGN_PIPES &&
            (runs_apart(project, launch, at) || may_be_running(project, launch, at)))
            return held_by(launch, "a wait could last for ever, as this kernel may wait for another through a pipe");
        if (runs_on_atomics(project, launch, at, true))
            return held_by(launch,
                           "a wait could last for ever, as this kernel may wait for the host through SVM atomics");
    }
    return answer_of(true);
}

struct answer no_kernel_holds(struct project *project, struct moment at, const struct command *awaited,
                              bool or_its_queue)
{
    struct answer is_free = no_kernel_is_seen_to_wait(project, at);
    if (!surely(is_free))
        return is_free;
    bool is_drained = has_no_backlog(project, at, awaited, or_its_queue);
    bool is_linked = !awaited->queue || may_be_held_up(project, awaited, or_its_queue);
    FOR_EACH (const struct command *, launch, launches_beside(project, at.node->unit)) {
        bool is_apart = runs_apart(project, launch, at);
        unsigned signs = is_apart || !is_drained ? signs_in_launch(project, launch) : 0;
        if (!(signs & (SIGN_UNSEEN | SIGN_ATOMICS)) ||
            !(is_linked || relate_queues(project, awaited->queue, launch->queue, true) >= RELATION_UNTOLD) ||
            !(is_apart || may_be_running(project, launch, at)))
            continue;
        if (runs_on_atomics(project, launch, at, false) || is_given_foreign_memory(project, launch))
            return held_by(launch, "a wait could last for ever, if this kernel waits for the host through SVM atomics");
        if (signs & SIGN_UNSEEN && may_await_partner(project, launch, at))
            return held_by(launch, "a wait could last for ever, if this kernel, whose text is not seen, waits for "
                                   "another through a pipe");
    }
    return answer_of(true);
}
