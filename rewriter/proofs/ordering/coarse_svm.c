/* From each coarse-grained SVM allocation: the host's accesses outside a map. */
#include "facts/link/link.h"
#include "model/handle.h"
#include "proofs/ordering/searches.h"
#include "proofs/ordering/usage.h"

enum { PHASE_MAPPED = 1, PHASE_POINTER_MOVED = 2, PHASE_MAPPED_AGAIN = 4, PHASE_FIRST_ALIAS = 8, MAX_ALIASES = 4 };

struct coarse {
    struct walk walk;
    struct inquiry *inquiry;
    GPtrArray *aliases;  /* struct location: variables that are given it, and may at other times hold other memory */
    GPtrArray *pointers; /* struct object: the allocation, in each place that it is kept */
    bool is_mapped_somewhere;
    GPtrArray *outside; /* struct hazard */
    GPtrArray *inside;  /* struct node: accesses that some path reaches while it is mapped */
};

static enum relation relate_to_allocation(const struct coarse *coarse, const struct object *pointer,
                                          const struct path *path)
{
    enum relation closest = RELATION_DISTINCT;
    FOR_EACH (struct object *, held, coarse->pointers) {
        enum relation relation = relate(coarse->walk.project, held, pointer, path->phase & PHASE_POINTER_MOVED);
        closest = MAX(closest, relation);
    }
    return closest;
}

static bool may_give_allocation(const struct coarse *coarse, struct moment value, const struct path *path)
{
    value.node = node_bare(value.node);
    if (node_is(value.node, NODE_CHOICE))
        return may_give_allocation(coarse, moment_beside(value, value.node->children[1]), path) ||
               may_give_allocation(coarse, moment_beside(value, value.node->children[2]), path);
    return value.node && value.node->type && type_referent(value.node->type)->kind == TYPE_POINTER &&
           relate_to_allocation(coarse, object_pointed_into(coarse->walk.project, value), path) == RELATION_SAME;
}

/* A path's phase tells which of the aliases hold the allocation. */
static void note_alias(struct coarse *coarse, struct moment at, const struct action *action, struct path *path)
{
    const struct location *target = location_written(coarse->walk.project, moment_beside(at, action->operand));
    const struct node *value = at.node->kind == NODE_VARIABLE ? node_child(at.node, 0) : assignment_value(at.node);
    bool is_given = may_give_allocation(coarse, moment_beside(at, value), path);
    unsigned index;
    if (!g_ptr_array_find(coarse->aliases, target, &index)) {
        if (!is_given || coarse->aliases->len == MAX_ALIASES)
            return;
        index = coarse->aliases->len;
        g_ptr_array_add(coarse->aliases, (void *)target);
    }
    path->phase = is_given ? path->phase | PHASE_FIRST_ALIAS << index : path->phase & ~(PHASE_FIRST_ALIAS << index);
}

/* An access under a condition may be meant for the times when the variable holds the other memory. */
static bool is_through_alias(const struct coarse *coarse, struct moment at, const struct object *pointer,
                             const struct path *path)
{
    unsigned index;
    if (!g_ptr_array_find(coarse->aliases, pointer->location, &index) || !(path->phase & PHASE_FIRST_ALIAS << index))
        return false;
    for (; at.node; at = moment_of_call(at))
        for (const struct node *outer = at.node; outer; outer = outer->parent)
            if ((outer->kind == NODE_IF || outer->kind == NODE_CHOICE || outer->kind == NODE_SWITCH) &&
                !node_within(moment_seen_from(coarse->walk.start, at.activation).node, outer))
                return false;
    return !path->is_doubtful;
}

static void judge_access(struct coarse *coarse, struct moment at, const struct action *action, const struct path *path)
{
    struct project *project = coarse->walk.project;
    const struct object *pointer = object_pointed_into(project, moment_beside(at, action->operand));
    enum relation relation = relate_to_allocation(coarse, pointer, path);
    bool is_surely_it = relation == RELATION_SAME || (relation == RELATION_MAYBE && !coarse->is_mapped_somewhere &&
                                                      pointer->values->len == 1 && !pointer->may_be_unknown);
    if (path->phase & PHASE_MAPPED && relation >= RELATION_MAYBE)
        list_add_once(coarse->inside, at.node);
    else if (is_surely_it ? !(path->is_doubtful && coarse->is_mapped_somewhere)
                          : is_through_alias(coarse, at, pointer, path)) {
        struct hazard *hazard = add_hazard(coarse->inquiry, HAZARD_OUTSIDE_MAP, coarse->walk.start, at);
        hazard->is_certain = !path->is_obscure;
        hazard->is_sometimes_safe = !is_surely_it;
        g_ptr_array_add(coarse->outside, hazard);
    }
}

/* A buffer that is made over SVM with CL_MEM_USE_HOST_PTR is that memory, and may be mapped in its place. */
static bool may_map(const struct coarse *coarse, const struct command *command, const struct path *path)
{
    const struct object *allocation = coarse->pointers->pdata[0];
    FOR_EACH (struct value *, buffer, command->kind == CALL_MAP ? command->memory->values : NULL)
        if (buffer->kind == VALUE_SLICE ||
            lists_meet(allocation->values, flow_made_from(coarse->walk.project, buffer, ROLE_POINTER)))
            return true;
    return command->kind == CALL_SVM_MAP && relate_to_allocation(coarse, command->pointer, path) >= RELATION_UNTOLD;
}

static bool surely_unmaps(const struct coarse *coarse, const struct command *command, const struct path *path)
{
    struct project *project = coarse->walk.project;
    const struct value *buffer = command->kind == CALL_UNMAP ? object_only_value(project, command->memory) : NULL;
    const struct object *pointer = buffer && buffer->kind == VALUE_BUFFER
                                       ? object_of_values(project, flow_made_from(project, buffer, ROLE_POINTER))
                                   : command->kind == CALL_SVM_UNMAP ? command->pointer
                                                                     : NULL;
    return relate_to_allocation(coarse, pointer, path) == RELATION_SAME;
}

static bool visit_coarse(struct walk *walk, struct moment at, const struct action *action, struct path *path)
{
    struct coarse *coarse = (struct coarse *)walk;
    if (action->kind == ACTION_ASSIGN)
        note_alias(coarse, at, action, path);
    if (action->kind == ACTION_ACCESS && !action->frees)
        judge_access(coarse, at, action, path);
    if (action->kind == ACTION_ASSIGN && replaces_result(walk->project, walk->start, coarse->pointers, at))
        path->phase |= PHASE_POINTER_MOVED;
    if (action->kind != ACTION_COMMAND && action->kind != ACTION_FOREIGN)
        return true;
    const struct command *command = command_at(walk->project, at);
    enum relation relation = relate_to_allocation(coarse, command->pointer, path);
    /* Once several parts have been mapped together, no one unmap shows that none is left. */
    if (may_map(coarse, command, path))
        path->phase |= path->phase & PHASE_MAPPED && relation == RELATION_SAME ? PHASE_MAPPED_AGAIN : PHASE_MAPPED;
    else if (!(path->phase & PHASE_MAPPED_AGAIN) && surely_unmaps(coarse, command, path))
        path->phase &= ~PHASE_MAPPED;
    else if (command->is_opaque)
        path->is_obscure |=
            usage_of(walk->project, command, coarse->pointers->pdata[0], true).relation >= RELATION_MAYBE;

    return command->kind != CALL_SVM_FREE || relation < RELATION_SAME;
}

/* Sets `is_mapped_somewhere`. Returns whether one of those maps may run where no walk goes. */
static bool find_maps(struct project *project, struct coarse *coarse, enum call_kind kind)
{
    FOR_EACH (struct moment *, at, moments_of_kind(project, kind)) {
        const struct frame *frame = at->activation->frame;
        if (!lists_meet(at->node->unit->programs, coarse->walk.start.node->unit->programs) ||
            !may_map(coarse, command_at(project, *at), &(struct path){.phase = PHASE_POINTER_MOVED}))
            continue;
        coarse->is_mapped_somewhere = true;
        if (runs_unseen(project, frame) && !moment_is_within(coarse->walk.start, frame->function))
            return true;
    }
    return false;
}

static void follow_allocation(struct inquiry *inquiry, struct moment start)
{
    struct project *project = inquiry->project;
    g_autoptr(GPtrArray) outside = g_ptr_array_new();
    g_autoptr(GPtrArray) inside = g_ptr_array_new();
    g_autoptr(GPtrArray) aliases = g_ptr_array_new();
    struct coarse coarse = {{project, start, .ignores = CONDUCT_LOCKS, .visit = visit_coarse},
                            inquiry,
                            aliases,
                            objects_of_result(project, start),
                            .outside = outside,
                            .inside = inside};
    if (!is_coarse_grained(project, coarse.pointers->pdata[0]) || find_maps(project, &coarse, CALL_SVM_MAP) ||
        find_maps(project, &coarse, CALL_MAP))
        return;
    inquiry_walk(inquiry, &coarse.walk);
    bool may_miss_map = coarse.is_mapped_somewhere && !inquiry->steps_left;
    FOR_EACH (struct hazard *, hazard, outside)
        hazard->is_sometimes_safe |= may_miss_map || list_has(inside, hazard->effect.node);
}

void find_unmapped_accesses(struct project *project, GPtrArray *hazards)
{
    FOR_EACH (struct node *, call, link_known_calls(project))
        if (call_kind(call) == CALL_SVM_ALLOCATE)
            inquire_for_hazards(project, call, follow_allocation, hazards);
}
