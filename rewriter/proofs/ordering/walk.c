/* A worklist of stations. `advance` follows one as far as its code is straight, and queues the ways on from there. */
#include "proofs/ordering/walk.h"

#include "facts/control/control.h"
#include "proofs/ordering/branch.h"
#include "proofs/ordering/ordering.h"

/* A walk stays near its start if it goes backwards, as one does from every launch that another meets, and once all
 * walks together have used up their allowance. */
enum { MAX_STATIONS = 40000, ALLOWANCE = 4000000, MAX_STATIONS_NEAR = 1000, MAX_VARIANTS = 8 };

/* A function's graph, with the action at each point. */
struct chart {
    const struct control *control;
    struct action *actions;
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

static const struct chart *chart_of(struct project *project, const struct activation *activation)
{
    static const char question;
    void **slot = project_memo(project, (struct memo_key){&question, activation->frame->function, NULL, 0});
    if (!*slot) {
        struct chart *chart = *slot = ARENA_NEW(project->arena, struct chart);
        chart->control = control_of(project, activation->frame->function);
        chart->actions = ARENA_ARRAY(project->arena, struct action, chart->control->points->len);
        FOR_EACH (struct point *, point, chart->control->points)
            if (point->kind == POINT_NODE && point->is_reachable)
                chart->actions[point->index] = action_of(project, point->node);
    }
    return *slot;
}

/* Past the limit of variants, a path goes on with only the facts that it shares with the last one. */
static bool is_first_arrival(struct walker *walker, struct station *station)
{
    struct path *path = &station->path;
    int64_t state = (int64_t)path->phase << 4 | path->has_moved[0] << 3 | path->has_moved[1] << 2 |
                    path->is_doubtful << 1 | path->is_obscure;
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

static void queue_station(struct walker *walker, struct station station)
{
    bool stays_near = walker->walk->is_backward || walker->walk->project->ordering->stations >= ALLOWANCE;
    if (walker->pending->len >= (stays_near ? MAX_STATIONS_NEAR : MAX_STATIONS))
        walker->walk->is_cut_short = true;
    else if (is_first_arrival(walker, &station))
        g_array_append_val(walker->pending, station);
}

/* A function that is stepped over may change a field or global that serves as an index. */
static bool has_outside_index(const struct location *location)
{
    for (; location; location = location->parent)
        if (location->index && !(location->index->kind == LOCATION_VARIABLE && location->index->activation))
            return true;
    return false;
}

/* Returns whether the path also goes on past the call. */
static bool enter_callees(struct walker *walker, struct station *station)
{
    struct walk *walk = walker->walk;
    struct moment call = {station->activation, station->point->node};
    const GPtrArray *frames = callees_at(walk->project, call);
    if (is_dispatch(frames) && !walk->is_thorough) {
        station->path.is_obscure |= conduct_of(walk->project, call.node) & CONDUCT_ORDERS;
        frames = NULL;
    }
    bool goes_on = !frames || !frames->len;
    FOR_EACH (struct frame *, frame, frames) {
        unsigned conduct = conduct_of(walk->project, frame->function);
        struct station inside = {conduct ? activation_enter(walk->project, call, frame) : NULL, NULL, station->path};
        station->path.is_doubtful |= frames->len > 1 && conduct & CONDUCT_ORDERS;
        goes_on |= !inside.activation;
        if (!inside.activation)
            continue;
        const struct control *control = chart_of(walk->project, inside.activation)->control;
        inside.point = walk->is_backward ? control->exit : control->entry;
        inside.path.is_doubtful |= frames->len > 1;
        inside.path.is_obscure |= function_is_incomplete(walk->project, frame->function);
        queue_station(walker, inside);
    }
    for (int i = 0; goes_on && i < WALK_WATCHES; i++)
        station->path.has_moved[i] |= has_outside_index(walk->watched[i]);
    return goes_on;
}

static void leave_function(struct walker *walker, struct station station)
{
    struct walk *walk = walker->walk;
    struct activation *callee = station.activation;
    if (!callee->caller) {
        walk->has_left |= !function_is_main(callee->frame->function);
        if (walk->leave)
            walk->leave(walk, &station.path);
        return;
    }
    station.activation = callee->caller;
    station.point = control_point(chart_of(walk->project, callee->caller)->control, callee->call);
    station.path.is_obscure |= function_is_incomplete(walk->project, callee->caller->frame->function);
    if (station.point)
        queue_station(walker, station);
}

static bool pass_condition(struct walker *walker, struct station *station)
{
    struct moment condition = {station->activation, station->point->node};
    enum feasibility verdict =
        judge_branch(walker->walk->project, walker->guards, condition, station->point->kind == POINT_TRUE);
    station->path.is_doubtful |= verdict == PATH_DOUBTFUL;
    return verdict != PATH_IMPOSSIBLE;
}

static bool is_conditional(const struct node *node)
{
    while (node && node->kind != NODE_IF && node->kind != NODE_SWITCH)
        node = node->parent;
    return node != NULL;
}

static void note_syntax(struct walker *walker, struct moment at, struct path *path)
{
    enum node_kind kind = at.node->kind;
    if (node_is(at.node->parent, NODE_SWITCH) && node_position(at.node) == 0)
        path->is_doubtful |=
            judge_switch(walker->walk->project, walker->guards, moment_beside(at, at.node->parent)) == PATH_DOUBTFUL;
    bool jumps = kind == NODE_RETURN || kind == NODE_GOTO || kind == NODE_BREAK || kind == NODE_CONTINUE;
    if (jumps && is_conditional(at.node) && moment_seen_from(walker->walk->start, at.activation).node)
        path->jump = at;
}

/* Does what happens at a point. Returns whether the path goes on from there. */
static bool pass_point(struct walker *walker, const struct chart *chart, struct station *station)
{
    struct walk *walk = walker->walk;
    const struct point *point = station->point;
    if (point->kind == POINT_DESTROY)
        return enter_callees(walker, station);
    if (point->kind != POINT_NODE)
        return point->kind == POINT_JOIN || pass_condition(walker, station);

    struct moment at = {station->activation, point->node};
    const struct action *action = &chart->actions[point->index];
    note_syntax(walker, at, &station->path);
    if (action->kind == ACTION_NONE || action->kind == ACTION_CALL)
        return action->kind == ACTION_NONE || enter_callees(walker, station);
    if (action->kind == ACTION_ASSIGN) {
        const struct location *target = location_written(walk->project, moment_beside(at, action->operand));
        for (int i = 0; i < WALK_WATCHES; i++)
            station->path.has_moved[i] |= location_depends_on(walk->watched[i], target);
    }
    return walk->visit(walk, at, action, &station->path);
}

/* An exception is a failure, and walks follow success. */
static bool is_exceptional(const struct point *from, const struct point *to)
{
    return to->is_handler && !node_is(from->node, NODE_THROW);
}

static void advance(struct walker *walker, struct station station)
{
    bool is_backward = walker->walk->is_backward;
    const struct chart *chart = chart_of(walker->walk->project, station.activation);
    const struct point *end = is_backward ? chart->control->entry : chart->control->exit;
    while (station.point != end) {
        const struct point *from = station.point;
        struct edge shortcut = {from->first_round, NULL, false};
        const struct edge *ways = is_backward ? from->previous : from->first_round ? &shortcut : from->next;
        if (ways && !ways->other && ways->point->kind == POINT_NODE && ways->point->is_reachable) {
            station.point = ways->point;
            if (!pass_point(walker, chart, &station))
                return;
            continue;
        }
        for (; ways; ways = ways->other) {
            struct station next = {station.activation, ways->point, station.path};
            if (!ways->is_other_build && next.point->is_reachable && !is_exceptional(from, next.point) &&
                pass_point(walker, chart, &next))
                queue_station(walker, next);
        }
        return;
    }
    leave_function(walker, station);
}

void walk_paths(struct walk *walk)
{
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(struct station));
    g_autoptr(GHashTable) arrivals = memo_table_new();
    struct walker walker = {walk, guards_of(walk->project, walk->start), pending, arrivals, arena_new()};
    struct station first = {.activation = walk->start.activation};
    first.point = control_point(chart_of(walk->project, first.activation)->control, walk->start.node);
    first.path.is_obscure = function_is_incomplete(walk->project, first.activation->frame->function);
    if (walker.guards && first.point && first.point->is_reachable)
        g_array_append_val(pending, first);
    for (unsigned i = 0; i < pending->len; i++)
        advance(&walker, g_array_index(pending, struct station, i));
    walk->project->ordering->stations += pending->len;
    arena_free(walker.scratch);
}
