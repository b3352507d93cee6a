#include "facts/calls/chains.h"

#include "facts/calls/calls.h"
#include "facts/control/control.h"
#include "facts/control/destructors.h"
#include "facts/link/link.h"

enum { MAX_DEPTH = 64, MAX_TARGETS = 4 };

static struct activation *intern(struct project *project, struct moment call, struct frame *frame)
{
    void **slot = project_memo(project, (struct memo_key){frame, call.activation, call.node, 0});
    if (!*slot) {
        struct activation *activation = *slot = ARENA_NEW(project->arena, struct activation);
        *activation = (struct activation){frame, call.activation, call.node, 0};
        activation->depth = call.activation ? call.activation->depth + 1 : 0;
    }
    return *slot;
}

struct activation *activation_of(struct project *project, struct frame *frame)
{
    bool has_call = frame->call && frame->caller && frame->caller->function;
    return intern(project,
                  has_call ? (struct moment){activation_of(project, frame->caller), frame->call} : (struct moment){0},
                  frame);
}

struct activation *activation_outermost(struct activation *activation)
{
    while (activation->caller)
        activation = activation->caller;
    return activation;
}

struct activation *activation_enter(struct project *project, struct moment call, struct frame *frame)
{
    unsigned repeats = 0;
    for (const struct activation *outer = call.activation; outer; outer = outer->caller)
        if (outer->frame->function == frame->function && ++repeats > 1)
            return NULL;
    return call.activation && call.activation->depth < settings_budget(project->settings, MAX_DEPTH)
               ? intern(project, call, frame)
               : NULL;
}

struct activation *activation_called_from(struct project *project, struct activation *activation,
                                          struct occurrence caller)
{
    if (!caller.frame || !caller.frame->function)
        return NULL;
    struct moment call = {activation_of(project, caller.frame), caller.node};
    if (activation->caller)
        call = (struct moment){activation_called_from(project, activation->caller, caller), activation->call};
    return activation_enter(project, call, activation->frame);
}

static const GPtrArray *frames_of(struct project *project, const struct unit *unit, const struct symbol *destructor)
{
    const GPtrArray *definitions = destructor ? link_definitions(project, unit, destructor) : NULL;
    return definitions && definitions->len ? flow_frames(project, definitions->pdata[0]) : NULL;
}

const GPtrArray *destructors_run_by(struct project *project, const struct node *node)
{
    if (call_is_destruction(node))
        return frames_of(project, node->unit, node->symbol);
    if (node->kind == NODE_DELETE && node->count && node->children[0]->type)
        return frames_of(project, node->unit,
                         type_destructor(node->unit, type_referent(node->children[0]->type)->element));
    const GPtrArray *destructors = destructors_of(project, node);
    GPtrArray *frames = destructors ? arena_list(project->arena) : NULL;
    FOR_EACH (struct symbol *, destructor, destructors)
        list_merge(frames, frames_of(project, node->unit, destructor));
    return frames;
}

const GPtrArray *callees_at(struct project *project, struct moment call)
{
    return call_is_destruction(call.node) || call.node->kind == NODE_DELETE
               ? destructors_run_by(project, call.node)
               : flow_callees(project, call.activation->frame, call.node);
}

bool function_shares_build(const struct node *function, const struct node *other)
{
    return other->unit->base ? function->unit->base || !function->symbol->copies : !function->unit->base;
}

bool is_dispatch(const GPtrArray *callees)
{
    return callees && callees->len > MAX_TARGETS;
}

static void add_destructions(struct project *project, const struct node *function, const struct frame *destructor,
                             GPtrArray *callers)
{
    FOR_EACH (struct point *, point, control_of(project, function)->points)
        FOR_EACH (struct frame *, frame,
                  (point->kind == POINT_DESTROY || node_is(point->node, NODE_DELETE)) && point->is_reachable
                      ? flow_frames(project, function)
                      : NULL)
            if (list_has(callees_at(project, (struct moment){activation_of(project, frame), point->node}),
                         destructor)) {
                struct occurrence *caller = ARENA_NEW(project->arena, struct occurrence);
                *caller = (struct occurrence){point->node, frame};
                g_ptr_array_add(callers, caller);
            }
}

static bool may_destroy(struct project *project, const struct node *function, const struct type *type)
{
    FOR_EACH_NODE (node, function) {
        if (node->kind == NODE_DELETE)
            return true;
        FOR_EACH (struct symbol *, destructor, destructors_of(project, node))
            if (destructor->owner->name == type->name)
                return true;
    }
    return false;
}

const GPtrArray *callers_of(struct project *project, const struct frame *frame)
{
    static const char question;
    const struct symbol *function = frame->function->symbol;
    if (!function->is_destructor || !function->owner)
        return flow_callers(project, frame);
    void **slot = project_memo(project, (struct memo_key){&question, frame, NULL, 0});
    if (!*slot) {
        *slot = arena_list(project->arena);
        FOR_EACH (struct unit *, unit, project->hosts)
            FOR_EACH (struct node *, root, unit->language == LANGUAGE_CXX ? unit->roots : NULL)
                if (root->kind == NODE_FUNCTION && may_destroy(project, root, function->owner))
                    add_destructions(project, root, frame, *slot);
    }
    return *slot;
}

struct moment moment_beside(struct moment moment, const struct node *node)
{
    return (struct moment){moment.activation, (struct node *)node};
}

struct moment moment_of_call(struct moment moment)
{
    return (struct moment){moment.activation->caller, moment.activation->call};
}

bool moment_is_within(struct moment moment, const struct node *function)
{
    while (moment.node && moment.activation->frame->function != function)
        moment = moment_of_call(moment);
    return moment.node != NULL;
}

struct moment moment_seen_from(struct moment moment, const struct activation *activation)
{
    while (moment.node && moment.activation != activation)
        moment = moment_of_call(moment);
    return moment;
}

struct moment moment_seen_with(struct moment moment, struct moment other)
{
    struct moment outer = moment;
    while (outer.node && !moment_seen_from(other, outer.activation).node)
        outer = moment_of_call(outer);
    return outer.node ? outer : moment;
}

struct moment moment_argument(const struct activation *activation, const struct symbol *parameter)
{
    const struct node *call = activation->call;
    if (!parameter && node_is(call, NODE_CALL) && call->symbol && call->symbol->is_constructor &&
        node_is(call->parent, NODE_VARIABLE))
        return (struct moment){activation->caller, call->parent};
    if (!parameter && node_is(call, NODE_DELETE))
        return (struct moment){activation->caller, call->children[0]};
    if (!parameter) {
        bool is_method_call = node_is(call, NODE_CALL) && call->symbol && call_has_receiver(call) &&
                              call->symbol->name == activation->frame->function->symbol->name;
        return (struct moment){activation->caller, is_method_call ? call_argument_at(call, 0) : NULL};
    }
    bool is_own = node_function(parameter->definition) == activation->frame->function;
    return (struct moment){activation->caller, is_own ? call_argument_for(call, parameter->definition) : NULL};
}

/* Whether a `goto` leads back to a label among a statement and those before it in its block. */
static bool follows_loop_label(const struct node *statement)
{
    for (unsigned i = node_is(statement->parent, NODE_BLOCK) ? node_position(statement) + 1 : 0; i-- > 0;) {
        const struct node *label = statement->parent->children[i];
        FOR_EACH_NODE (jump, label->kind == NODE_LABEL ? node_function(label) : NULL)
            if (jump->kind == NODE_GOTO && (!jump->symbol || jump->symbol == label->symbol) &&
                jump->expansion.begin >= statement->expansion.begin)
                return true;
    }
    return false;
}

bool node_is_in_loop(const struct node *node)
{
    for (; node; node = node->parent)
        if (follows_loop_label(node) || node->kind == NODE_FOR || node->kind == NODE_FOR_RANGE ||
            node->kind == NODE_WHILE || (node->kind == NODE_DO && !node_is_null(node->children[1])))
            return true;
    return false;
}

bool runs_once(struct project *project, const struct frame *frame, const struct node *node)
{
    for (unsigned depth = 0; frame && depth < settings_budget(project->settings, MAX_DEPTH) && !node_is_in_loop(node);
         depth++) {
        const GPtrArray *callers = flow_callers(project, frame);
        if (!callers || !callers->len)
            return !frame->function || function_is_main(frame->function);
        if (callers->len > 1)
            return false;
        const struct occurrence *caller = callers->pdata[0];
        frame = caller->frame;
        node = caller->node;
    }
    return false;
}

/* Whether a test holds for a frame, or for any that may lead to it. */
static bool any_caller(struct project *project, const struct frame *frame,
                       bool (*test)(struct project *, const struct frame *))
{
    g_autoptr(GPtrArray) frames = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(frames, (void *)frame);
    FOR_EACH (struct frame *, outer, frames) {
        if (outer->function && test(project, outer))
            return true;
        FOR_EACH (struct occurrence *, caller, outer->function ? flow_callers(project, outer) : NULL)
            if (caller->frame && g_hash_table_add(seen, caller->frame))
                g_ptr_array_add(frames, caller->frame);
    }
    return false;
}

static bool is_handed_over(struct project *project, const struct node *function)
{
    return link_is_address_taken(project, function) || g_strcmp0(function->symbol->name, "operator()") == 0;
}

static bool is_run_unseen(struct project *project, const struct frame *frame)
{
    const GPtrArray *callers = flow_callers(project, frame);
    return frame->function->symbol->is_destructor ||
           (!(callers && callers->len) && is_handed_over(project, frame->function));
}

static bool has_several_callers(struct project *project, const struct frame *frame)
{
    const GPtrArray *calls = link_callers(project, frame->function);
    return (calls && calls->len > 1) || frame->function->symbol->is_destructor ||
           link_is_address_taken(project, frame->function) || link_unseen_callers(project, frame->function)->len;
}

bool is_called_from_one_place(struct project *project, const struct activation *activation)
{
    return !any_caller(project, activation->frame, has_several_callers);
}

bool runs_unseen(struct project *project, const struct frame *frame)
{
    return any_caller(project, frame, is_run_unseen);
}
