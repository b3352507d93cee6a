/* A name is alive if the program goes on to use it whatever happens, or if every path to the place has made or used the
 * object and not released it since. The second walk is the harder one, and comes first below. */
#include "proofs/insertion/liveness.h"

#include "facts/control/control.h"
#include "model/directive.h"
#include "model/handle.h"
#include "proofs/ordering/command.h"
#include "proofs/ordering/inquiry.h"

#include <string.h>

/* Above these bits, a phase is the index of the location that held the object at that time. */
enum { PHASE_NOT_NULL = 1, PHASE_BITS = 1, MAX_HOLDERS = 8, MAX_STEPS_AHEAD = 2000 };

struct life_inquiry {
    struct inquiry inquiry;
    const struct insertion *insertion;
    struct answer is_alive;
};

struct life_walk {
    struct walk walk;
    const struct insertion *insertion;
    GPtrArray *holders; /* struct location: the name's own, then those that it was copied from */
    struct answer is_alive;
};

static bool is_in_every_build(const struct insertion *insertion, struct span place)
{
    const struct branch *branch = branch_around(place);
    while (branch && branch->is_guard)
        branch = branch->parent;
    for (struct moment at = insertion->at; branch && at.node; at = moment_of_call(at))
        if (at.node->expansion.source == place.source && branch_is_within(branch_around(at.node->expansion), branch))
            return true;
    return !branch;
}

static bool uses(struct project *project, const struct location *holder, struct moment at, const struct action *action)
{
    if (action->kind == ACTION_ACCESS)
        return object_pointed_into(project, moment_beside(at, action->operand))->location == holder;
    const struct command *command = action->kind == ACTION_COMMAND ? command_at(project, at) : NULL;
    bool needs_queue = command && command->kind != CALL_FLUSH && command->kind != CALL_FINISH &&
                       command->kind != CALL_RELEASE_QUEUE && command->kind != CALL_QUERY_QUEUE;
    return needs_queue && command->queue && command->queue->location == holder;
}

static bool releases(const struct life_walk *life, struct moment at, const struct action *action)
{
    /* The destructor that a `delete` runs still has its object. */
    if (action->kind == ACTION_FREE)
        return !(node_is(at.node->parent, NODE_DELETE) &&
                 moment_seen_from(life->walk.start, at.activation).node == at.node->parent) &&
               location_depends_on(life->holders->pdata[0],
                                   location_of(life->walk.project, moment_beside(at, action->operand)));
    const struct command *command = action->kind == ACTION_COMMAND ? command_at(life->walk.project, at) : NULL;
    const struct object *released = !command                              ? NULL
                                    : command->kind == CALL_RELEASE_QUEUE ? command->queue
                                    : command->kind == CALL_SVM_FREE      ? command->pointer
                                                                          : NULL;
    struct object named = *life->insertion->object;
    named.location = life->holders->pdata[0];
    return relate(life->walk.project, &named, released, false) >= RELATION_MAYBE;
}

static bool fail(struct life_walk *life, const struct node *at, const char *reason)
{
    life->is_alive = answer_and(life->is_alive, answer_unknown(node_place(at), reason));
    return false;
}

static bool fail_if_null_matters(struct life_walk *life, const struct node *at, const struct path *path)
{
    return !life->insertion->tests_name && !(path->phase & PHASE_NOT_NULL) &&
           fail(life, at, "what the new call names may be null");
}

static bool is_creation(const struct node *node)
{
    return call_kind(node) == CALL_CREATE_QUEUE || call_kind(node) == CALL_SVM_ALLOCATE;
}

/* An allocation of no bytes gives null, in a run that may well work. */
static bool may_be_empty(struct project *project, struct moment creation)
{
    int64_t size;
    return call_kind(creation.node) == CALL_SVM_ALLOCATE &&
           !moment_constant(project, moment_beside(creation, call_argument(creation.node, ROLE_SIZE)), &size);
}

static bool is_new_object(const struct node *value)
{
    return node_is(value, NODE_NEW) || node_address_of(value) ||
           (node_is(value, NODE_CALL) && value->symbol && value->symbol->is_system &&
            strcmp(value->symbol->name, "calloc") == 0);
}

/* A test of the name is no guard against a null pointer on the way to it. */
static bool fail_if_way_may_be_null(struct life_walk *life, const struct node *at, const struct type *way,
                                    const struct path *path)
{
    return type_is_pointer_like(way) && type_referent(way)->kind != TYPE_ARRAY && !(path->phase & PHASE_NOT_NULL)
               ? fail(life, at, "what the new call names lies behind a pointer that may be null")
               : fail_if_null_matters(life, at, path);
}

static bool leaves_unset(const struct node *assignment, const struct node *value)
{
    if (node_is(value, NODE_CALL) && value->symbol)
        return strcmp(value->symbol->name, "malloc") == 0 ||
               (value->symbol->is_constructor && !call_is_binding(value) && !call_argument_count(value));
    return assignment->kind == NODE_VARIABLE && (!value || value->kind == NODE_EMPTY);
}

/* Returns whether the path goes on, to what the holder was copied from. */
static bool pass_assignment(struct life_walk *life, struct moment at, bool is_whole, struct path *path)
{
    struct project *project = life->walk.project;
    struct node *value = at.node->kind == NODE_VARIABLE ? node_child(at.node, 0) : assignment_value(at.node);
    struct moment source = moment_source(project, is_whole ? moment_beside(at, value)
                                                           : moment_beside(life->walk.start, life->insertion->name));
    if (is_creation(source.node) && is_in_every_build(life->insertion, source.node->expansion))
        return (path->has_failed || may_be_empty(project, source)) && fail_if_null_matters(life, source.node, path);
    if (leaves_unset(at.node, node_bare(value)) && !(path->phase & PHASE_NOT_NULL))
        return fail(life, at.node, "what the new call names may not be set");
    struct location *copied = location_of(project, source);
    bool is_copy = copied && copied->kind != LOCATION_COMPUTED && !list_has(life->holders, copied);
    if (!is_copy || life->holders->len == MAX_HOLDERS)
        return is_whole || is_new_object(node_bare(value))
                   ? fail_if_null_matters(life, at.node, path)
                   : fail_if_way_may_be_null(life, at.node, node_target(at.node)->type, path);
    path->phase = life->holders->len << PHASE_BITS | (path->phase & PHASE_NOT_NULL);
    g_ptr_array_add(life->holders, copied);
    return true;
}

static bool visit_behind(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct life_walk *life = (struct life_walk *)walk;
    const struct location *holder = life->holders->pdata[path->phase >> PHASE_BITS];
    bool counts = is_in_every_build(life->insertion, at.node->expansion);
    if (!surely(life->is_alive) || (counts && !path->has_failed && uses(walk->project, holder, at, action)))
        return false;
    if (releases(life, at, action))
        return fail(life, at.node, "what the new call names may have been released");
    if (action->kind != ACTION_ASSIGN)
        return true;
    const struct location *target = location_written(walk->project, moment_beside(at, action->operand)), *part = holder;
    while (part && part != target)
        part = part->parent;
    if (!part)
        return !location_depends_on(holder, target) ||
               fail(life, at.node, "the index of what the new call names changes");
    bool goes_on = pass_assignment(life, at, target == holder, path);
    return goes_on || !counts;
}

static bool test_behind(struct walk *walk, int watch, bool is_null, struct path *path)
{
    (void)walk, (void)watch;
    path->phase |= is_null ? 0 : PHASE_NOT_NULL;
    return true;
}

static void leave_behind(struct walk *walk, const struct path *path)
{
    struct life_walk *life = (struct life_walk *)walk;
    const struct location *root = life->holders->pdata[path->phase >> PHASE_BITS];
    while (root->parent)
        root = root->parent;
    const struct node *function = activation_outermost(walk->start.activation)->frame->function;
    const struct node *global = root->symbol && root->symbol->kind == SYMBOL_GLOBAL ? root->symbol->definition : NULL;
    if (!global && !(path->phase & PHASE_NOT_NULL))
        fail(life, function, "what the new call names comes from a caller that is not seen");
    else if (global && root != life->holders->pdata[path->phase >> PHASE_BITS] &&
             !is_new_object(node_bare(node_child(global, 0))))
        fail_if_way_may_be_null(life, global, global->type, path);
    else if (!is_creation(node_bare(node_child(global, 0))))
        fail_if_null_matters(life, global, path);
}

static bool visit_ahead(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct life_walk *life = (struct life_walk *)walk;
    if (path->has_moved[0] || releases(life, at, action))
        return fail(life, at.node, NULL);
    return surely(life->is_alive) && !path->has_failed &&
           !(uses(walk->project, walk->watched[0], at, action) &&
             is_in_every_build(life->insertion, at.node->expansion));
}

static bool test_ahead(struct walk *walk, int watch, bool is_null, struct path *path)
{
    (void)watch, (void)is_null, (void)path;
    return fail((struct life_walk *)walk, walk->start.node, NULL);
}

static void leave_ahead(struct walk *walk, const struct path *path)
{
    if (!path->has_failed)
        fail((struct life_walk *)walk, walk->start.node, NULL);
}

static void ask_life(struct inquiry *inquiry, struct moment start)
{
    struct life_inquiry *asked = (struct life_inquiry *)inquiry;
    struct project *project = inquiry->project;
    struct location *location = location_of(project, moment_beside(start, asked->insertion->name));
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    g_ptr_array_add(holders, location);
    struct walk both = {project,
                        start,
                        .is_thorough = true,
                        .is_literal = true,
                        .spans_builds = true,
                        .ignores = CONDUCT_LOCKS,
                        .watched = {location}};

    struct life_walk ahead = {both, asked->insertion, holders, answer_of(true)};
    ahead.walk.visit = visit_ahead;
    ahead.walk.test = test_ahead;
    ahead.walk.leave = leave_ahead;
    ahead.walk.steps_left = settings_budget(project->settings, MAX_STEPS_AHEAD);
    if (surely(walk_paths(&ahead.walk)) && surely(ahead.is_alive) && !ahead.walk.has_quit)
        return;

    struct life_walk behind = {both, asked->insertion, holders, answer_of(true)};
    behind.walk.is_backward = true;
    behind.walk.visit = visit_behind;
    behind.walk.test = test_behind;
    behind.walk.leave = leave_behind;
    inquiry_walk(inquiry, &behind.walk);
    inquiry->needs_callers |= ahead.walk.has_left && !surely(behind.is_alive);
    if (inquiry->is_final || !inquiry->needs_callers) {
        asked->is_alive = behind.is_alive;
        inquiry->is_settled = !surely(behind.is_alive);
    }
}

/* The node that is complete when the new statement runs, or the first of those that follow it. */
static struct moment start_of(struct project *project, const struct insertion *insertion)
{
    const struct control *control = control_of(project, insertion->at.activation->frame->function);
    const struct point *first = NULL;
    FOR_EACH_NODE (node, insertion->is_before ? insertion->at.node : NULL) {
        const struct point *point = control_point(control, node);
        first = point && (!first || point->index < first->index) ? point : first;
    }
    return first ? moment_beside(insertion->at, first->node) : insertion->at;
}

struct answer name_is_alive(struct project *project, const struct insertion *insertion)
{
    for (const struct node *part = insertion->name; part; part = node_child(part, 0))
        if (part->symbol && part->symbol->at.source && !is_in_every_build(insertion, part->symbol->at))
            return answer_unknown(part->symbol->at, "what the new call names is declared only in some builds");
    struct life_inquiry asked = {{project, ask_life, .is_thorough = true}, insertion, answer_of(true)};
    struct answer is_complete = inquire(&asked.inquiry, start_of(project, insertion).node);
    return answer_and(asked.is_alive, is_complete);
}

enum { PHASE_PAST_LOCK = 1, PHASE_PAST_SIGNAL = 2 };

static bool visit_between(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct life_walk *life = (struct life_walk *)walk;
    struct moment owner = life->insertion->owner;
    FOR_EACH (struct value *, value, action->kind == ACTION_COMMAND ? life->insertion->object->values : NULL)
        path->has_moved[0] |= value->origin == at.node;
    path->phase |= action->kind == ACTION_LOCK ? PHASE_PAST_LOCK : 0;
    path->phase |= action->kind == ACTION_SIGNAL && life->insertion->stall == STALLS_HOST ? PHASE_PAST_SIGNAL : 0;
    if (at.node != owner.node || at.activation != owner.activation)
        return surely(life->is_alive) && (at.node != walk->start.node || at.activation != walk->start.activation);
    if (path->has_moved[0] || path->phase)
        fail(life, at.node,
             path->phase & PHASE_PAST_SIGNAL ? "a wait could last for ever, as a user event is set only on the way here"
             : path->phase                   ? "a lock stands between the new call and what it belongs to"
                                             : "what the new call names may be replaced before this");
    return false;
}

static bool hides_name(const struct node *declarator, const struct node *name)
{
    if (!name || declarator->kind != NODE_VARIABLE || !declarator->symbol)
        return false;
    bool is_unqualified = name->kind == NODE_NAME || node_is(node_child(name, 0), NODE_THIS);
    return (is_unqualified && name->symbol && name->symbol->name == declarator->symbol->name) ||
           hides_name(declarator, node_child(name, 0)) || hides_name(declarator, node_child(name, 1));
}

static bool visit_extent(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct life_walk *life = (struct life_walk *)walk;
    const struct node *statement = moment_seen_from(at, walk->start.activation).node;
    if (!statement || !span_contains(life->insertion->extent, statement->expansion))
        return false;
    if (path->has_moved[0] || releases(life, at, action) ||
        (statement == at.node && hides_name(at.node, life->insertion->name)))
        return fail(life, at.node, "what the new call names may be replaced here");
    return true;
}

static struct answer walk_on_from(struct project *project, const struct insertion *insertion, struct walk walk)
{
    walk.project = project;
    walk.start = start_of(project, insertion);
    walk.is_thorough = true;
    walk.steps_left = settings_budget(project->settings, USUAL_STEPS);
    walk.watched[0] = location_of(project, moment_beside(walk.start, insertion->name));
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    g_ptr_array_add(holders, (void *)walk.watched[0]);
    struct life_walk life = {walk, insertion, holders, answer_of(true)};
    struct answer is_complete = walk_paths(&life.walk);
    return answer_and(life.is_alive, is_complete);
}

struct answer name_lasts_to_owner(struct project *project, const struct insertion *insertion)
{
    return walk_on_from(project, insertion, (struct walk){.visit = visit_between});
}

struct answer name_lasts_through_extent(struct project *project, const struct insertion *insertion)
{
    return walk_on_from(project, insertion,
                        (struct walk){.is_literal = true, .within = insertion->at.activation, .visit = visit_extent});
}
