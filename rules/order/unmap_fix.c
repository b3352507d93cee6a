/* Each `by_` function is one way to order an unmap, and says whether it applied. `order_unmap`, at the end, tries them
 * from the one that holds least back to the one that holds most. A way applies only if all its calls pass the
 * insertion test. */
#include "order/unmap_fix.h"

#include "edit/layout.h"
#include "facts/control/control.h"
#include "facts/status/status.h"
#include "facts/writes/writes.h"
#include "model/directive.h"
#include "order/dialect.h"
#include "order/sequel.h"
#include "proofs/insertion/availability.h"
#include "proofs/insertion/user_events.h"
#include "proofs/ordering/command.h"

#include <string.h>

struct fix {
    struct pass *pass;
    const struct unordered_unmap *unmap;
    GPtrArray *runs; /* struct command: the unmap for every caller, as the fix runs for those that need none too */
    struct sequel sequel;
    struct queue_text queue;
    bool is_old;        /* OpenCL 1.1 */
    bool has_own_queue; /* a consumer is on the unmap's queue */
    bool has_other_queue;
    bool has_wait_list; /* the unmap has one, for some caller */
    bool is_stuck;      /* a consumer that waited for the unmap could wait for ever */
    bool is_refused;    /* a call of the way that is being tried cannot be made */
    struct doubt doubt; /* why the last way that failed the insertion test did */
};

/* Of uses that are only possible, one in the unmap's own file is the likeliest. */
static int remoteness(const struct hazard *hazard)
{
    return hazard->is_far_fetched ? 1 + (hazard->cause.node->expansion.source != hazard->effect.node->expansion.source)
                                  : 0;
}

static bool is_worse(const struct hazard *a, const struct hazard *b)
{
    if (a->is_certain != b->is_certain)
        return a->is_certain;
    return a->kind != b->kind ? a->kind > b->kind : remoteness(a) < remoteness(b);
}

GPtrArray *unordered_unmaps(struct pass *pass, enum hazard_kind kind)
{
    GPtrArray *all = arena_list(pass->arena), *unmaps = arena_list(pass->arena);
    bool wants_barriers = pass->project->settings->barriers == BARRIERS_ALWAYS;
    for (enum hazard_kind each = wants_barriers ? HAZARD_IN_ORDER : HAZARD_UNFLUSHED; each <= HAZARD_OTHER_QUEUE;
         each++)
        g_ptr_array_extend(all, (GPtrArray *)hazards_for(pass, each), NULL, NULL);
    FOR_EACH (GPtrArray *, hazards, hazards_by_cause(pass->arena, all)) {
        struct unordered_unmap *unmap = ARENA_NEW(pass->arena, struct unordered_unmap);
        *unmap = (struct unordered_unmap){hazards->pdata[0], arena_list(pass->arena)};
        FOR_EACH (struct hazard *, hazard, hazards) {
            unmap->worst = is_worse(hazard, unmap->worst) ? hazard : unmap->worst;
            if (hazard->is_certain)
                g_ptr_array_add(unmap->hazards, hazard);
        }
        if (unmap->worst->kind == kind)
            g_ptr_array_add(unmaps, unmap);
    }
    return unmaps;
}

static bool passes(struct fix *fix, struct insertion insertion)
{
    struct answer is_safe = insertion_is_safe(fix->pass->project, &insertion);
    fix->doubt = surely(is_safe) ? fix->doubt : is_safe.doubt;
    return surely(is_safe);
}

static void need_function(struct fix *fix, const char *function)
{
    fix->is_refused |= !passes(fix, (struct insertion){.function = function, .like = fix->sequel.unmap});
}

/* Whether the host, or a queue, may be made to wait for the unmap; or for its whole queue. */
static bool may_stall(struct fix *fix, enum stall stall, bool awaits_queue)
{
    FOR_EACH (struct command *, run, fix->runs)
        if (!passes(fix, (struct insertion){run->at, .stall = stall, .awaited = run->at, .awaits_queue = awaits_queue}))
            return false;
    return true;
}

static bool take_event(struct fix *fix)
{
    bool is_taken = sequel_take_event(&fix->sequel);
    if (fix->sequel.own_event)
        need_function(fix, "clReleaseEvent");
    return is_taken;
}

static void add_call(struct fix *fix, struct queue_text queue, const char *function, const char *method,
                     const char *arguments)
{
    need_function(fix, function);
    sequel_add(&fix->sequel, queue_call(fix->pass->arena, queue, function, method, arguments));
}

static void add_full_barrier(struct fix *fix)
{
    const char *null = null_pointer(fix->sequel.unmap);
    if (fix->is_old)
        add_call(fix, fix->queue, "clEnqueueBarrier", "enqueueBarrier", "");
    else
        add_call(fix, fix->queue, "clEnqueueBarrierWithWaitList", "enqueueBarrierWithWaitList",
                 fix->queue.is_binding ? "" : arena_printf(fix->pass->arena, "0, %s, %s", null, null));
}

static void add_barrier_on_event(struct fix *fix, struct queue_text queue)
{
    struct arena *arena = fix->pass->arena;
    if (queue.is_binding && !call_is_binding(fix->sequel.unmap)) {
        bool is_pointer = g_str_has_suffix(queue.text, "->");
        int length = (int)strlen(queue.text) - (is_pointer ? 2 : 1);
        queue =
            (struct queue_text){arena_printf(arena, is_pointer ? "(*%.*s)()" : "%.*s()", length, queue.text), false};
    }
    const char *list = fix->sequel.wait_list;
    add_call(fix, queue, "clEnqueueBarrierWithWaitList", "enqueueBarrierWithWaitList",
             queue.is_binding ? list : arena_printf(arena, "%s, %s", list, null_pointer(fix->sequel.unmap)));
}

/* On an in-order queue it adds no wait that is not there already. */
static bool by_full_barrier(struct fix *fix)
{
    bool is_in_order = fix->unmap->worst->kind == HAZARD_IN_ORDER;
    if (fix->has_other_queue || !fix->queue.text || (!is_in_order && !may_stall(fix, STALLS_QUEUE, true)))
        return false;
    add_full_barrier(fix);
    return sequel_write(&fix->sequel);
}

/* The consumers' queues, as they can be named at the unmap. NULL if one cannot, or not alike for every caller. */
static GArray *other_queues(struct fix *fix)
{
    struct project *project = fix->pass->project;
    GArray *queues = arena_adopt(project->arena, g_array_new(false, false, sizeof(struct queue_text)),
                                 (GDestroyNotify)g_array_unref);
    FOR_EACH (struct hazard *, hazard, fix->unmap->hazards) {
        if (hazard->kind != HAZARD_OTHER_QUEUE)
            continue;
        const struct object *object = command_at(project, hazard->effect)->queue;
        struct naming naming = spell_object(project, object, hazard->cause);
        struct queue_text queue = queue_of_spelling(project->arena, naming);
        if (!queue.text || (call_is_binding(hazard->cause.node) && !queue.is_binding) ||
            !passes(fix,
                    (struct insertion){hazard->cause, .owner = hazard->effect, .name = naming.node, .object = object}))
            return NULL;
        bool is_new = true;
        for (unsigned i = 0; i < queues->len; i++)
            is_new &= strcmp(g_array_index(queues, struct queue_text, i).text, queue.text) != 0;
        if (is_new)
            g_array_append_val(queues, queue);
    }
    return queues->len + 2 <= MAX_SEQUEL_CALLS ? queues : NULL;
}

/* Another caller of a helper may unmap in another context than the other queue's. */
static bool is_reached_one_way(const struct fix *fix)
{
    struct project *project = fix->pass->project;
    const struct hazard *worst = fix->unmap->worst;
    const struct object *queue = command_at(project, worst->effect)->queue;
    bool is_near = moment_seen_from(worst->effect, worst->cause.activation).node != NULL;
    const struct node *function = node_function(worst->cause.node);
    const char *spelling = spell_object(project, queue, worst->cause).text;
    for (unsigned i = 0; spelling && i < function_parameter_count(function); i++)
        is_near |= function->children[i]->symbol && strcmp(function->children[i]->symbol->name, spelling) == 0;
    return is_near || is_called_from_one_place(project, worst->cause.activation);
}

/* Whatever holds back an unmap with no wait list holds back the rest of its queue already. */
static bool barrier_adds_no_holdup(const struct fix *fix)
{
    return !fix->has_other_queue && !fix->has_wait_list;
}

static bool by_barriers_on_event(struct fix *fix)
{
    GArray *others = other_queues(fix);
    if (fix->is_old || !fix->queue.text || !others || (others->len && !is_reached_one_way(fix)) ||
        !(barrier_adds_no_holdup(fix) || may_stall(fix, STALLS_QUEUE, false)) || !take_event(fix))
        return false;
    if (fix->has_own_queue)
        add_barrier_on_event(fix, fix->queue);
    /* An event that another queue waits for must have been sent to the device. */
    if (others->len)
        add_call(fix, fix->queue, "clFlush", "flush", "");
    for (unsigned i = 0; i < others->len; i++)
        add_barrier_on_event(fix, g_array_index(others, struct queue_text, i));
    return sequel_write(&fix->sequel);
}

/* The statement of the unmap's block, after the unmap, that holds a consumer; NULL if there is none. */
static const struct node *later_statement(const struct fix *fix, const struct hazard *hazard)
{
    const struct node *own = fix->sequel.statement.last, *node = hazard->effect.node;
    if (hazard->is_outside || hazard->cause.node != fix->sequel.unmap ||
        hazard->effect.activation != hazard->cause.activation)
        return NULL;
    while (node && node->parent != own->parent)
        node = node->parent;
    return node && node_is(own->parent, NODE_BLOCK) && node_position(node) > node_position(own) ? node : NULL;
}

static bool has_free_wait_list(const struct fix *fix, const struct node *consumer)
{
    const struct node *list = call_argument(consumer, ROLE_WAIT_LIST), *count = call_argument(consumer, ROLE_COUNT);
    if (!list || !expression_is_written(consumer) || !span_contains(consumer->spelling, consumer->name) ||
        call_is_binding(consumer) != call_is_binding(fix->sequel.unmap))
        return false;
    return list->kind == NODE_DEFAULT ||
           (node_is_null(list) && expression_is_written(list) && (!count || expression_is_written(count)));
}

static bool is_on_failure(struct project *project, const struct node *jump, const struct node *block)
{
    bool outcome;
    for (const struct node *part = jump; part->parent != block; part = part->parent)
        if (part->parent->kind == NODE_IF && outcome_on_success(project, part->parent->children[1], &outcome) &&
            node_position(part) == (outcome ? 3 : 2))
            return true;
    return false;
}

/* The variable that an event is kept in, or is a part of. */
static const struct symbol *variable_around(const struct node *event)
{
    while (event && event->count)
        event = event->children[0];
    return event ? event->symbol : NULL;
}

static bool is_out_of_reach(struct project *project, const struct unit *unit, const struct symbol *variable)
{
    if (!variable || variable->kind != SYMBOL_LOCAL ||
        (variable->type->kind != TYPE_ARRAY && !type_is_event(variable->type)))
        return false;
    const struct writes *writes = writes_of(project, unit, variable);
    FOR_EACH (struct write *, write, writes->all)
        if (write->kind != WRITE_ASSIGN && !call_known(write->at))
            return false;
    return !writes->is_captured;
}

/* Whether a node may release the program's own event of the unmap, or make its text mean another. */
static bool may_disturb_event(const struct fix *fix, const struct node *node)
{
    struct project *project = fix->pass->project;
    const struct node *argument = call_argument(fix->sequel.unmap, ROLE_EVENT);
    const struct node *event = node_address_of(argument) ? node_address_of(argument) : node_bare(argument);
    if (!event || event->kind == NODE_DEFAULT || node_is_null(argument) || call_is_binding(fix->sequel.unmap))
        return false;
    const struct changes *changes = writes_changing(project, event);
    if (node_has_effects(event) || !surely(changes->is_complete) || g_hash_table_contains(changes->nodes, node) ||
        (node->symbol && node->symbol == variable_around(event)))
        return true;
    bool may_reach = node->kind == NODE_CALL ? !call_known(node) && !(node->symbol && node->symbol->is_system) &&
                                                   !call_never_returns(project, node)
                                             : node->kind == NODE_UNSEEN || (node->type && type_is_event(node->type));
    return may_reach && !is_out_of_reach(project, event->unit, variable_around(event));
}

/* Whether the event stays as it is from the unmap to the end of `last`, and that is reached, so it can be released. */
static bool event_lasts(const struct fix *fix, const struct node *last, bool allows_failure_exits)
{
    const struct node *block = last->parent, *end = node_after(last, block);
    for (const struct node *node = node_after(fix->sequel.statement.last, block); node != end;
         node = node_next(node, block)) {
        const struct node *loop = node;
        while (loop != block && loop->kind != NODE_FOR && loop->kind != NODE_WHILE && loop->kind != NODE_FOR_RANGE)
            loop = loop->parent;
        bool leaves = node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
                      ((node->kind == NODE_BREAK || node->kind == NODE_CONTINUE) && loop == block);
        if (node->kind == NODE_LABEL || node->kind == NODE_CASE || may_disturb_event(fix, node))
            return false;
        if (leaves && !call_is_binding(fix->sequel.unmap) &&
            !(allows_failure_exits && is_on_failure(fix->pass->project, node, block)))
            return false;
    }
    return true;
}

/* The last statement with a consumer, if every consumer can be given the event. */
static const struct node *last_listening_statement(const struct fix *fix)
{
    const struct node *last = NULL;
    FOR_EACH (struct hazard *, hazard, fix->unmap->hazards) {
        const struct node *statement = later_statement(fix, hazard);
        if (!statement || !has_free_wait_list(fix, hazard->effect.node) ||
            branch_around(statement->expansion) != branch_around(fix->sequel.statement.span))
            return NULL;
        last = last && node_position(last) > node_position(statement) ? last : statement;
    }
    return last;
}

/* An unmap that fails unnoticed leaves no event, and the consumer must run all the same. */
static void give_wait_list(struct fix *fix, const struct node *consumer)
{
    struct arena *arena = fix->pass->arena;
    const struct sequel *sequel = &fix->sequel;
    const struct node *count = call_argument(consumer, ROLE_COUNT);
    const char *list = sequel->wait_list + (count ? strlen("1, ") : 0), *number = "1";
    const char *made = sequel_is_checked(sequel) ? NULL
                       : count                   ? sequel->own_event
                                                 : arena_printf(arena, "%s[0]()", list + 1);
    if (made) {
        number = arena_printf(arena, "%s ? 1 : 0", made);
        list = arena_printf(arena, "%s ? %s : %s", made, list, null_pointer(consumer));
    }
    if (count)
        write_argument(sequel->finding, count, number);
    write_argument(sequel->finding, call_argument(consumer, ROLE_WAIT_LIST), list);
}

static bool write_wait_lists(struct fix *fix, bool is_last_resort)
{
    struct sequel *sequel = &fix->sequel;
    const struct node *last = sequel->statement.span.source ? last_listening_statement(fix) : NULL;
    if (!last || !statement_of(last).span.source || !event_lasts(fix, last, is_last_resort) || !fix->queue.text ||
        sequel_may_be_skipped(sequel) || !(is_last_resort || sequel_is_checked(sequel)) || !take_event(fix))
        return false;
    if (!sequel_is_checked(sequel) && !sequel->own_event && !call_is_binding(sequel->unmap))
        return false;
    g_autoptr(GPtrArray) consumers = g_ptr_array_new();
    FOR_EACH (struct hazard *, hazard, fix->unmap->hazards)
        if (list_add_once(consumers, hazard->effect.node))
            give_wait_list(fix, hazard->effect.node);
    if (sequel->closing && (statement_leaves(last) || strchr(sequel->closing, '*')))
        return false;
    if (sequel->closing)
        statement_insert_after(sequel->finding, statement_of(last),
                               sequel_is_checked(sequel) ? sequel->closing : sequel_if_made(sequel, sequel->closing));
    sequel->closing = sequel->own_event = NULL;
    if (fix->has_other_queue)
        add_call(fix, fix->queue, "clFlush", "flush", "");
    return !(sequel->call_count || sequel->opening) || sequel_write(sequel);
}

static bool by_wait_lists(struct fix *fix)
{
    return fix->has_other_queue && write_wait_lists(fix, false);
}

/* This way adds only waits that the consumers need. */
static bool by_wait_lists_at_last(struct fix *fix)
{
    return write_wait_lists(fix, true);
}

static bool by_host_wait(struct fix *fix)
{
    if (!may_stall(fix, STALLS_HOST, false) || !take_event(fix))
        return false;
    need_function(fix, "clWaitForEvents");
    sequel_add(&fix->sequel, fix->sequel.host_wait);
    return sequel_write(&fix->sequel);
}

static bool by_finish(struct fix *fix)
{
    if (!fix->queue.text || !may_stall(fix, STALLS_HOST, true))
        return false;
    add_call(fix, fix->queue, "clFinish", "finish", "");
    return sequel_write(&fix->sequel);
}

static bool by_old_barrier(struct fix *fix)
{
    return (fix->is_old || !sequel_can_take_event(fix->sequel.unmap)) && by_full_barrier(fix);
}

static bool by_flush(struct fix *fix)
{
    if (fix->queue.text)
        add_call(fix, fix->queue, "clFlush", "flush", "");
    return fix->queue.text && sequel_write(&fix->sequel);
}

static bool is_beyond_help(struct fix *fix)
{
    FOR_EACH (struct hazard *, hazard, fix->unmap->hazards) {
        struct answer can_be_kept = hazard->kind < HAZARD_SAME_QUEUE || hazard->is_outside
                                        ? answer_of(true)
                                        : order_can_be_kept(fix->pass->project, hazard->cause, hazard->effect);
        if (!surely(can_be_kept)) {
            fix->doubt = can_be_kept.doubt;
            return true;
        }
    }
    return false;
}

static bool try_each_way(struct fix *fix, struct finding *finding)
{
    static bool (*const IN_ORDER[])(struct fix *) = {by_full_barrier, NULL};
    static bool (*const UNFLUSHED[])(struct fix *) = {by_flush, NULL};
    static bool (*const STUCK[])(struct fix *) = {by_barriers_on_event, NULL};
    static bool (*const UNORDERED[])(struct fix *) = {by_wait_lists,
                                                      by_old_barrier,
                                                      by_barriers_on_event,
                                                      by_host_wait,
                                                      by_wait_lists_at_last,
                                                      by_full_barrier,
                                                      by_finish,
                                                      NULL};
    enum hazard_kind kind = fix->unmap->worst->kind;
    for (bool (*const *way)(struct fix *) = kind == HAZARD_IN_ORDER    ? IN_ORDER
                                            : kind == HAZARD_UNFLUSHED ? UNFLUSHED
                                            : fix->is_stuck            ? STUCK
                                                                       : UNORDERED;
         *way; way++) {
        fix->sequel = sequel_begin(fix->pass, finding, fix->unmap->worst->cause.node);
        fix->is_refused = false;
        if ((*way)(fix) && !fix->is_refused)
            return true;
        g_ptr_array_set_size(finding->edits, 0);
    }
    return false;
}

/* Where no way was unsafe, none could be written. */
static struct doubt why_unspelled(const struct fix *fix)
{
    const struct node *unmap = fix->unmap->worst->cause.node;
    return (struct doubt){node_place(unmap), unmap->place != PLACE_FILE && unmap->place != PLACE_ARGUMENT
                                                 ? "the unmap is written in a macro"
                                             : fix->queue.text ? "no call can be added after the unmap where it stands"
                                                               : "its queue cannot be named a second time"};
}

void order_unmap(struct pass *pass, struct finding *finding, const struct unordered_unmap *unmap)
{
    const struct hazard *worst = unmap->worst;
    struct fix fix = {pass, unmap, arena_list(pass->arena), .queue = queue_of_call(pass, worst->cause),
                      .is_old = targets_opencl_1_1(pass->project, worst->cause.node->unit)};
    FOR_EACH (struct hazard *, hazard, unmap->hazards) {
        fix.has_other_queue |= hazard->kind == HAZARD_OTHER_QUEUE;
        list_add_once(fix.runs, command_at(pass->project, hazard->cause));
        fix.has_own_queue |= hazard->kind == HAZARD_IN_ORDER || hazard->kind == HAZARD_SAME_QUEUE;
    }
    FOR_EACH (struct moment *, at, moments_of_kind(pass->project, call_kind(worst->cause.node)))
        if (span_equal(node_place(at->node), node_place(worst->cause.node)))
            list_add_once(fix.runs, command_at(pass->project, *at));
    FOR_EACH (struct command *, run, fix.runs)
        fix.has_wait_list |= run->waits != NULL;
    chain_moment(weigh(finding, worst), worst->cause, worst->effect, NULL);
    chain_moment(finding, worst->effect, worst->cause,
                 worst->is_outside       ? "a caller may go on to use it here"
                 : worst->is_far_fetched ? "it may be used here"
                                         : "it is used here");

    fix.is_stuck = worst->is_certain && is_beyond_help(&fix);
    const bool is_tried = worst->is_certain && (!fix.is_stuck || barrier_adds_no_holdup(&fix)) &&
                          pass->project->settings->barriers != BARRIERS_NEVER;
    if (is_tried && try_each_way(&fix, finding))
        return;
    chain_refusal(finding, is_tried && !fix.doubt.reason ? why_unspelled(&fix) : fix.doubt);
    if (worst->kind == HAZARD_IN_ORDER)
        finding->level = LEVEL_NOTE;
    else if (worst->kind == HAZARD_UNFLUSHED)
        finding->advice = "flush the unmap's queue before the host waits";
    else if (fix.is_stuck)
        finding->advice =
            "let what holds the unmap back end before that command is needed, then make the command wait for the unmap";
    else
        finding->advice = "put the unmap's event in that command's wait list, and flush the unmap's queue";
}
