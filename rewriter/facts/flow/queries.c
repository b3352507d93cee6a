/* Answers the questions of flow.h from the solved graph. */
#include "facts/flow/builder.h"

enum { CHAIN_LIMIT = 8 };

const GPtrArray *flow_frames(struct project *project, const struct node *node)
{
    struct flow *flow = project->flow;
    struct node *function = node_function(node);
    if (!g_hash_table_contains(flow->activations, function)) {
        shared_frame(flow, function);
        solve(flow);
    }
    return g_hash_table_lookup(flow->activations, function);
}

static const struct type *pointed_handle(const struct type *pointer)
{
    const struct type *target = pointer ? type_referent(pointer)->element : NULL;
    return handle_kinds(target) & KIND_BIT(VALUE_KERNEL) ? target : NULL;
}

/* Asking may add cells for an expression that had no effect, but never changes what the others hold. */
static struct cell *asked(struct flow *flow, const struct frame *frame, const struct node *node, bool pointees)
{
    struct occurrence at = {(struct node *)node, (struct frame *)frame};
    struct node *variable = pointees ? node_address_of(node) : NULL;
    if (variable && type_referent(variable->type)->kind != TYPE_ARRAY)
        return asked(flow, frame, variable, false);
    struct cell *cell = evaluate(flow, at);
    if (pointees || (node->kind == NODE_VARIABLE && node->symbol && node->symbol->type->kind == TYPE_REFERENCE))
        cell = cell_load(flow, cell, at, pointed_handle(node->type));
    solve(flow);
    return cell;
}

/* What a node's cells hold together. Cells only grow, so it stands for as long as they hold as many values. */
struct frame_union {
    GPtrArray *cells; /* one for each frame, or NULL */
    GPtrArray *values;
    size_t held;
};

static const GPtrArray *in_all_frames(struct project *project, const GPtrArray *frames, const struct node *node,
                                      bool pointees)
{
    static const char question;
    struct frame_union **slot =
        (struct frame_union **)project_memo(project, (struct memo_key){&question, node, NULL, pointees});
    if (!*slot) {
        *slot = ARENA_NEW(project->arena, struct frame_union);
        (*slot)->cells = arena_list(project->arena);
    }
    struct frame_union *all = *slot;
    GPtrArray *cells = all->cells;
    while (cells->len < frames->len)
        g_ptr_array_add(cells, asked(project->flow, frames->pdata[cells->len], node, pointees));
    size_t held = 0;
    for (unsigned i = 0; i < cells->len; i++) {
        const struct cell *cell = cells->pdata[i];
        held += cell && cell->values ? cell->values->len : 0;
    }
    if (all->values && all->held == held)
        return all->values;
    all->held = held;
    all->values = arena_list(project->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < cells->len; i++) {
        struct cell *cell = cells->pdata[i];
        FOR_EACH (struct value *, value, cell && g_hash_table_add(seen, cell) ? cell->values : NULL)
            if (g_hash_table_add(seen, value))
                g_ptr_array_add(all->values, value);
    }
    return all->values;
}

static const GPtrArray *answer(struct project *project, const struct frame *frame, const struct node *node,
                               bool pointees)
{
    static const GPtrArray none;
    if (!node)
        return &none;
    const GPtrArray *frames = flow_frames(project, node);
    if (frame && frame->function != node_function(node))
        frame = NULL;
    if (frame || frames->len == 1) {
        const struct cell *cell = asked(project->flow, frame ? frame : frames->pdata[0], node, pointees);
        return cell && cell->values ? cell->values : &none;
    }
    return in_all_frames(project, frames, node, pointees);
}

/* The C++ bindings' receivers may be pointers, which stand for the objects that they point at. */
static bool is_pointed_receiver(const struct node *node)
{
    return node && node_is(node->parent, NODE_CALL) && call_has_receiver(node->parent) &&
           call_argument_at(node->parent, 0) == node && call_is_binding(node->parent) &&
           type_referent(node->type)->kind == TYPE_POINTER;
}

const GPtrArray *flow_values(struct project *project, const struct frame *frame, const struct node *node)
{
    return answer(project, frame, node, is_pointed_receiver(node));
}

const GPtrArray *flow_pointees(struct project *project, const struct frame *frame, const struct node *pointer)
{
    return answer(project, frame, pointer, true);
}

GPtrArray *values_of_kind(struct project *project, const GPtrArray *values, enum value_kind kind)
{
    GPtrArray *chosen = arena_list(project->arena);
    FOR_EACH (struct value *, value, values)
        if (value->kind == kind)
            g_ptr_array_add(chosen, value);
    return chosen;
}

bool values_have(const GPtrArray *values, enum value_kind kind)
{
    FOR_EACH (const struct value *, value, values)
        if (value->kind == kind)
            return true;
    return false;
}

const GPtrArray *flow_made_from(struct project *project, const struct value *value, enum role role)
{
    return flow_values(project, value->frame, call_argument(value->origin, role));
}

const GPtrArray *flow_callees(struct project *project, const struct frame *frame, const struct node *call)
{
    static const GPtrArray none;
    if (frame) {
        const GPtrArray *callees = g_hash_table_lookup(state_of(frame)->callees, call);
        return callees ? callees : &none;
    }
    GPtrArray *all = arena_list(project->arena);
    FOR_EACH (const struct frame *, each, flow_frames(project, call))
        list_merge(all, g_hash_table_lookup(state_of(each)->callees, call));
    return all;
}

const GPtrArray *flow_callers(struct project *project, const struct frame *frame)
{
    (void)project;
    return state_of(frame)->callers;
}

static bool holds_any(const struct cell *cell, const GPtrArray *values)
{
    FOR_EACH (const struct value *, value, cell->values ? values : NULL)
        if (cell_holds(cell, value))
            return true;
    return false;
}

GPtrArray *flow_holders_of_any(struct project *project, const GPtrArray *values)
{
    GPtrArray *holders = arena_list(project->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (const struct cell *, cell, project->flow->cells)
        if (holds_any(cell, values) && g_hash_table_add(seen, cell->symbol))
            g_ptr_array_add(holders, cell->symbol);
    return holders;
}

GPtrArray *flow_holders(struct project *project, const struct value *value)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    g_ptr_array_add(one, (void *)value);
    return flow_holders_of_any(project, one);
}

struct footprint {
    const struct cell *cell;
    struct occurrence at;
    const struct footprint *previous;
};

static const char *describe(struct arena *arena, const struct symbol *holder)
{
    switch (holder->kind) {
    case SYMBOL_FIELD:
        return arena_printf(arena, "stored in the field `%s`", holder->name);
    case SYMBOL_PARAMETER:
        return arena_printf(arena, "passed as `%s`", holder->name);
    case SYMBOL_FUNCTION:
        return arena_printf(arena, "returned by `%s`", holder->name);
    default:
        return arena_printf(arena, "stored in `%s`", holder->name);
    }
}

static void add_trail(struct arena *arena, const struct footprint *trail, unsigned room, GPtrArray *chain)
{
    for (; trail && room; trail = trail->previous) {
        if (trail->cell->symbol && trail->at.node && trail->cell->symbol->kind != SYMBOL_LOCAL) {
            add_trail(arena, trail->previous, room - 1, chain);
            chain_add(arena, chain, node_place(trail->at.node), describe(arena, trail->cell->symbol));
            return;
        }
    }
}

/* Searches breadth first, so the chain is a shortest one. */
void flow_chain(struct project *project, const struct value *value, struct occurrence to, GPtrArray *chain)
{
    struct arena *arena = project->arena;
    if (!to.frame || to.frame->function != node_function(to.node))
        return;
    const struct cell *goal =
        to.node->kind == NODE_FUNCTION ? state_of(to.frame)->result : asked(project->flow, to.frame, to.node, false);
    const GPtrArray *pointers = goal && !cell_holds(goal, value) ? goal->values : NULL;
    FOR_EACH (const struct referent *, pointer, pointers)
        if (cell_holds(pointer->contents, value))
            goal = pointer->contents;

    if (!goal)
        return;

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) trails = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(trails, g_memdup2(&(struct footprint){.cell = ((const struct referent *)value)->birth},
                                      sizeof(struct footprint)));
    FOR_EACH (const struct footprint *, trail, trails) {
        if (trail->cell == goal) {
            add_trail(arena, trail, CHAIN_LIMIT, chain);
            return;
        }
        for (const struct outlet *outlet = trail->cell->outlets; outlet; outlet = outlet->next) {
            struct channel channel = outlet->channel;
            if (channel.kind == CHANNEL_COPY && cell_holds(channel.other, value) &&
                g_hash_table_add(seen, channel.other))
                g_ptr_array_add(
                    trails, g_memdup2(&(struct footprint){channel.other, channel.at, trail}, sizeof(struct footprint)));
        }
    }
}

const GPtrArray *programs_served(const struct frame *frame, const struct node *node)
{
    for (; frame && frame->caller; frame = frame->caller)
        if (frame->call->unit->programs->len < node->unit->programs->len)
            node = frame->call;
    return node->unit->programs;
}
