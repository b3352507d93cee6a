/* A worklist of stations. `advance` follows one as far as its code is straight, and queues the ways on from there. */
#include "proofs/ordering/walk.h"

#include "facts/calls/calls.h"
#include "facts/control/control.h"
#include "facts/control/destructors.h"
#include "facts/status/status.h"
#include "proofs/ordering/branch.h"

enum { MAX_VARIANTS = 8 };

/* What the walks need to know of a point, so that they seldom touch its node. */
struct stop {
    struct action action;
    bool is_idle;                   /* a node that no walk cares for */
    enum standing standing;         /* of a condition */
    const struct point *run_end[2]; /* forwards and backwards: the last of the idle points in a row after it; or NULL */
};

/* A function's graph, with a stop for each point. */
struct chart {
    const struct control *control;
    struct stop *stops;
};

/* A path that has just passed a point. */
struct station {
    struct activation *activation;
    const struct point *point;
    struct path path;
};

/* The sets of facts with which paths in one state have come to one point. */
struct arrivals {
    struct memo_key key;
    uint64_t facts[MAX_VARIANTS];
    unsigned count;
};

struct walker {
    struct walk *walk;
    const GPtrArray *guards;
    GArray *pending;
    GHashTable *arrivals;
    struct arena *scratch;
};

static bool is_jump(const struct node *node)
{
    return node->kind == NODE_RETURN || node->kind == NODE_GOTO || node->kind == NODE_BREAK ||
           node->kind == NODE_CONTINUE;
}

static bool is_switched_on(const struct node *node)
{
    return node_is(node->parent, NODE_SWITCH) && node_position(node) == 0;
}

static const struct chart *chart_of(struct project *project, const struct activation *activation)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, activation->frame->function, NULL, 0});
    if (!*slot) {
        struct chart *chart = *slot = ARENA_NEW(project->arena, struct chart);
        chart->control = control_of(project, activation->frame->function);
        chart->stops = ARENA_ARRAY(project->arena, struct stop, chart->control->points->len);
        FOR_EACH (struct point *, point, chart->control->points) {
            struct stop *stop = &chart->stops[point->index];
            if (point->kind != POINT_NODE || !point->is_reachable)
                continue;
            stop->action = action_of(project, point->node);
            stop->is_idle = !stop->action.kind && !is_jump(point->node) && !is_switched_on(point->node);
        }
    }
    return *slot;
}

/* Past the limit of variants, a path goes on with only the facts that it shares with the last one. */
static bool is_first_arrival(struct walker *walker, struct station *station)
{
    struct path *path = &station->path;
    const bool marks[] = {path->has_failed, path->has_moved[0], path->has_moved[1], path->is_doubtful,
                          path->is_obscure};
    int64_t state = path->phase;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        state = 2 * state + marks[i];
    struct memo_key key = {NULL, station->activation, station->point, state};
    struct arrivals *arrivals = g_hash_table_lookup(walker->arrivals, &key);
    if (!arrivals) {
        arrivals = ARENA_NEW(walker->scratch, struct arrivals);
        arrivals->key = key;
        g_hash_table_add(walker->arrivals, arrivals);
    }
    for (unsigned i = 0; i < arrivals->count; i++)
        if (!(arrivals->facts[i] & ~path->facts))
            return false;
    if (arrivals->count == MAX_VARIANTS)
        path->facts &= arrivals->facts[--arrivals->count];
    arrivals->facts[arrivals->count++] = path->facts;
    return true;
}

static void walk_doubt(struct walk *walk, const struct node *at, const char *reason)
{
    walk->is_complete = answer_and(walk->is_complete, answer_unknown(node_place(at), reason));
}

static bool take_step(struct walk *walk, const struct station *station)
{
    if (!walk->steps_left) {
        walk_doubt(walk, station->point->node ? station->point->node : station->activation->frame->function,
                   "there are too many paths to follow");
        return false;
    }
    walk->steps_left--;
    return true;
}

static void queue_station(struct walker *walker, struct station station)
{
    if (is_first_arrival(walker, &station) && take_step(walker->walk, &station))
        g_array_append_val(walker->pending, station);
}

/* Returns whether the path also goes on past the call. */
static bool enter_callees(struct walker *walker, struct station *station)
{
    struct walk *walk = walker->walk;
    struct moment call = {station->activation, station->point->node};
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    FOR_EACH (struct frame *, frame, callees_at(walk->project, call))
        if (lists_meet(frame->function->unit->programs, walk->start.node->unit->programs) &&
            (walk->is_thorough || function_shares_build(frame->function, walk->start.node)))
            g_ptr_array_add(frames, frame);
    bool is_table = is_dispatch(frames) && !walk->is_thorough, goes_on = !frames->len;
    /* What is handed to a thread or a library may run here, or at any later time. */
    bool is_deferred =
        frames->len && call.node->kind == NODE_CALL && possibly(call_starts_thread(walk->project, call.node));
    bool may_be_idle = frames->len && destroys_given_away(walk->project, call.node);
    FOR_EACH (struct frame *, frame, frames) {
        unsigned conduct = conduct_of(walk->project, frame->function) & ~walk->ignores;
        struct station inside = {conduct && !is_table ? activation_enter(walk->project, call, frame) : NULL, NULL,
                                 station->path};
        station->path.is_doubtful |= frames->len > 1 && !is_table && conduct & CONDUCT_ORDERS;
        goes_on |= !inside.activation || is_deferred || (may_be_idle && !(conduct & CONDUCT_ORDERS));
        station->path.is_obscure |= is_deferred && conduct & CONDUCT_ORDERS;
        if (!inside.activation) {
            station->path.is_obscure |= conduct & CONDUCT_ORDERS;
            if (conduct & ~(CONDUCT_ACCESSES | CONDUCT_LOCKS))
                walk_doubt(walk, call.node,
                           is_table ? "this call has many possible targets"
                                    : "the calls are recursive, or nested too deeply");
            continue;
        }
        const struct control *control = chart_of(walk->project, inside.activation)->control;
        inside.point = walk->is_backward ? control->exit : control->entry;
        inside.path.is_doubtful |= frames->len > 1;
        inside.path.is_obscure |= call_takes_callback(call.node) || may_be_idle;
        queue_station(walker, inside);
    }
    walk->has_stepped_over |= goes_on;
    for (int i = 0; goes_on && i < WALK_WATCHES; i++)
        station->path.has_moved[i] |= location_has_outside_index(walk->watched[i]);
    return goes_on;
}

static void leave_function(struct walker *walker, struct station station)
{
    struct walk *walk = walker->walk;
    struct activation *callee = station.activation;
    if (!callee->caller || callee == walk->within) {
        walk->has_left |= callee != walk->within && !function_is_main(callee->frame->function);
        if (walk->leave)
            walk->leave(walk, &station.path);
        return;
    }
    station.activation = callee->caller;
    station.point = control_point(chart_of(walk->project, callee->caller)->control, callee->call);
    if (station.point)
        queue_station(walker, station);
}

static bool pass_null_test(struct walk *walk, struct moment condition, bool outcome, struct path *path)
{
    struct test test = test_of(condition.node);
    bool is_handle = test.is_equality && !test.constant && test.subject->type &&
                     type_referent(test.subject->type)->kind == TYPE_POINTER;
    for (int i = 0; is_handle && i < WALK_WATCHES; i++)
        if (walk->watched[i] && !path->has_moved[i] &&
            walk->watched[i] == location_of(walk->project, moment_beside(condition, test.subject)))
            return walk->test(walk, i, outcome == test.holds_if_equal, path);
    return true;
}

static bool pass_condition(struct walker *walker, struct stop *stop, struct station *station)
{
    struct walk *walk = walker->walk;
    struct moment condition = {station->activation, station->point->node};
    bool outcome = station->point->kind == POINT_TRUE;
    enum feasibility verdict = judge_branch(walk->project, walker->guards, condition, outcome, &stop->standing);
    if (verdict == PATH_IMPOSSIBLE || (verdict == PATH_FAILING && !walk->is_literal))
        return false;
    station->path.is_doubtful |= verdict == PATH_DOUBTFUL;
    station->path.has_failed |= verdict == PATH_FAILING;
    return !walk->test || pass_null_test(walk, condition, outcome, &station->path);
}

static bool is_conditional(const struct node *node)
{
    while (node && node->kind != NODE_IF && node->kind != NODE_SWITCH)
        node = node->parent;
    return node != NULL;
}

static void note_syntax(struct walker *walker, struct moment at, struct path *path)
{
    if (is_switched_on(at.node))
        path->is_doubtful |=
            judge_switch(walker->walk->project, walker->guards, moment_beside(at, at.node->parent)) == PATH_DOUBTFUL;
    if (is_jump(at.node) && is_conditional(at.node) && moment_seen_from(walker->walk->start, at.activation).node)
        path->jump = at;
}

static bool location_mentions(const struct location *location, const char *name)
{
    for (; location; location = location->parent)
        if ((location->symbol && location->symbol->name == name) || location_mentions(location->index, name))
            return true;
    return false;
}

/* An inactive branch is not run in this build, so it takes nothing from a finding. Text that did not parse is run. */
static void pass_unseen(struct walk *walk, struct moment at, struct path *path)
{
    bool is_run = !unit_skips(at.node->unit, at.node->expansion);
    unsigned conduct = conduct_of(walk->project, at.node) & ~walk->ignores;
    bool matters = conduct & (CONDUCT_COMMANDS | CONDUCT_SETS);
    path->is_obscure |= is_run && conduct & CONDUCT_ORDERS;
    for (unsigned i = 0; i < at.node->count; i++) {
        const struct node *name = at.node->children[i];
        for (int watch = 0; !name->is_only_read && !name->is_parsed_elsewhere && watch < WALK_WATCHES; watch++) {
            bool is_named = location_mentions(walk->watched[watch], name->symbol->name);
            path->has_moved[watch] |= is_named && is_run;
            matters |= is_named && walk->is_literal;
        }
    }
    if (matters)
        walk_doubt(walk, at.node, arena_printf(walk->project->arena, "%s is not followed", at.node->text));
}

/* Does what happens at a point. Returns whether the path goes on from there. */
static bool pass_point(struct walker *walker, const struct chart *chart, struct station *station)
{
    struct walk *walk = walker->walk;
    const struct point *point = station->point;
    if (point->kind == POINT_DESTROY)
        return enter_callees(walker, station);
    if (point->kind != POINT_NODE)
        return point->kind == POINT_JOIN || pass_condition(walker, &chart->stops[point->index], station);

    struct moment at = {station->activation, point->node};
    const struct action *action = &chart->stops[point->index].action;
    note_syntax(walker, at, &station->path);
    if (action->kind == ACTION_UNSEEN)
        pass_unseen(walk, at, &station->path);
    if (action->kind == ACTION_CALL && action->operand && !walk->visit(walk, at, action, &station->path))
        return false;
    if (action->kind == ACTION_NONE || action->kind == ACTION_UNSEEN || action->kind == ACTION_CALL)
        return action->kind != ACTION_CALL || enter_callees(walker, station);
    if (action->kind == ACTION_ASSIGN) {
        const struct location *target = location_written(walk->project, moment_beside(at, action->operand));
        for (int i = 0; i < WALK_WATCHES; i++)
            station->path.has_moved[i] |= location_depends_on(walk->watched[i], target);
    }
    return take_step(walk, station) && walk->visit(walk, at, action, &station->path);
}

/* An exception is a failure, and walks follow success. */
static bool is_exceptional(const struct point *from, const struct point *to)
{
    return to->is_handler && !node_is(from->node, NODE_THROW);
}

static const struct point *end_of_idle_run(const struct chart *chart, const struct point *point, bool is_backward)
{
    const struct point **end = &chart->stops[point->index].run_end[is_backward];
    while (!*end) {
        const struct edge *way = is_backward ? point->previous : point->next;
        if (way && !way->other && !point->first_round && chart->stops[way->point->index].is_idle)
            point = way->point;
        else
            *end = point;
    }
    return *end;
}

static void advance(struct walker *walker, struct station station)
{
    bool is_backward = walker->walk->is_backward, is_literal = walker->walk->is_literal;
    const struct chart *chart = chart_of(walker->walk->project, station.activation);
    const struct point *end = is_backward ? chart->control->entry : chart->control->exit;
    while (station.point != end) {
        const struct point *from = station.point = end_of_idle_run(chart, station.point, is_backward);
        if (from == end)
            break;
        struct edge shortcut = {from->first_round, NULL, false};
        const struct edge *ways = is_backward                        ? from->previous
                                  : from->first_round && !is_literal ? &shortcut
                                                                     : from->next;
        walker->walk->has_quit |= from == chart->control->abandoned && !station.path.has_failed;
        if (ways && !ways->other && ways->point->kind == POINT_NODE && ways->point->is_reachable) {
            station.point = ways->point;
            if (!pass_point(walker, chart, &station))
                return;
            continue;
        }
        for (; ways; ways = ways->other) {
            struct station next = {station.activation, ways->point, station.path};
            next.path.has_failed |= is_exceptional(from, next.point);
            if (next.point->is_reachable && (is_literal || !next.path.has_failed) &&
                (walker->walk->spans_builds || !ways->is_other_build) && pass_point(walker, chart, &next))
                queue_station(walker, next);
        }
        return;
    }
    leave_function(walker, station);
}

/* As the function of a cleanup attribute does, in a call that no path shows. */
static bool may_unmap_anywhere(struct project *project, const struct node *function)
{
    FOR_EACH_NODE (node, function && function->has_unseen ? function : NULL)
        if (node->kind == NODE_UNSEEN && node->is_unsettled && !unit_skips(node->unit, node->expansion) &&
            conduct_of(project, node) & CONDUCT_ORDERS)
            return true;
    return false;
}

/* The destructor of a local that was moved from or returned may find nothing to do. */
static bool starts_obscure(const struct walk *walk)
{
    const bool is_map = call_kind(walk->start.node) == CALL_MAP;
    struct moment at = walk->start;
    do {
        if (is_map && may_unmap_anywhere(walk->project, node_function(at.node)))
            return true;
        at = moment_of_call(at);
    } while (at.node && !destroys_given_away(walk->project, at.node));
    return at.node != NULL;
}

struct answer walk_paths(struct walk *walk)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(struct station));
    g_autoptr(GHashTable) arrivals = memo_table_new();
    g_autoptr(GPtrArray) guards = guards_of(walk->project, walk->start, walk->is_pending);
    walk->is_complete = answer_of(true);
    struct walker walker = {walk, guards, pending, arrivals, arena_new()};
    struct station first = {.activation = walk->start.activation};
    first.point = control_point(chart_of(walk->project, first.activation)->control, walk->start.node);
    first.path.is_obscure = starts_obscure(walk);
    if (!guards && walk->is_literal)
        walker.guards = guards = g_ptr_array_new();
    if (guards && first.point && first.point->is_reachable)
        g_array_append_val(pending, first);
    for (unsigned i = 0; i < pending->len; i++)
        advance(&walker, g_array_index(pending, struct station, i));
    arena_free(walker.scratch);
    return walk->is_complete;
}
