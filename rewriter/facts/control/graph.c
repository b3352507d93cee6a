#include "facts/control/graph.h"

struct point *add_point(struct control *control, enum point_kind kind, struct node *node)
{
    struct point *point = ARENA_NEW(control->arena, struct point);
    *point = (struct point){.kind = kind, .node = node, .index = control->points->len};
    g_ptr_array_add(control->points, point);
    return point;
}

struct point *add_join(struct builder *builder)
{
    return add_point(builder->control, POINT_JOIN, NULL);
}

void link_points(struct builder *builder, struct point *from, struct point *to)
{
    struct edge *edges = ARENA_ARRAY(builder->control->arena, struct edge, 2);
    edges[0] = (struct edge){to, from->next, false};
    edges[1] = (struct edge){from, to->previous, false};
    from->next = &edges[0];
    to->previous = &edges[1];
}

void add_other_way(struct builder *builder, struct point *from, struct point *to)
{
    if (!to)
        return;
    link_points(builder, from, to);
    from->next->is_other_build = to->previous->is_other_build = true;
}

void go_on(struct builder *builder, struct point *point)
{
    link_points(builder, builder->at, point);
    builder->at = point;
}

void complete_node(struct builder *builder, struct node *node)
{
    go_on(builder, add_point(builder->control, POINT_NODE, node));
    g_hash_table_insert(builder->control->by_node, node, builder->at);
}

static void mark_reachable(struct control *control)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    control->entry->is_reachable = true;
    g_ptr_array_add(pending, control->entry);
    FOR_EACH (struct point *, point, pending)
        for (struct edge *edge = point->next; edge; edge = edge->other)
            if (!edge->point->is_reachable) {
                edge->point->is_reachable = true;
                g_ptr_array_add(pending, edge->point);
            }
}

static void build(struct project *project, struct control *control)
{
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    struct builder builder = {.project = project, .control = control, .at = control->entry, .labels = labels};
    g_autoptr(GPtrArray) live = g_ptr_array_new();
    builder.live = live;
    builder.any_label = add_join(&builder);
    evaluate_node(&builder, function_body(control->function));
    go_on(&builder, control->exit);
    mark_reachable(control);
}

const struct control *control_of(struct project *project, const struct node *function)
{
    if (!project->controls)
        project->controls = arena_table(project->arena);
    struct control *control = g_hash_table_lookup(project->controls, function);
    if (control)
        return control;

    control = ARENA_NEW(project->arena, struct control);
    control->function = (struct node *)function;
    control->arena = project->arena;
    control->points = arena_list(project->arena);
    control->by_node = arena_table(project->arena);
    control->entry = add_point(control, POINT_JOIN, NULL);
    control->exit = add_point(control, POINT_JOIN, NULL);
    control->abandoned = add_point(control, POINT_JOIN, NULL);
    g_hash_table_insert(project->controls, (void *)function, control);
    build(project, control);
    return control;
}
