/* The questions about paths. Each is one or two floods of the graph. */
#include "facts/control/control.h"

enum mark { MARK_AVOIDED = 1, MARK_AHEAD = 2, MARK_BEHIND = 4 };

struct point *control_point(const struct control *control, const struct node *node)
{
    return g_hash_table_lookup(control->by_node, node);
}

/* Marks what lies ahead of a point, or behind it. An avoided point is marked, but not passed. */
static void flood(const struct point *start, enum mark direction, uint8_t *marks)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)start);
    FOR_EACH (struct point *, point, pending) {
        for (struct edge *edge = direction == MARK_AHEAD ? point->next : point->previous; edge; edge = edge->other) {
            uint8_t *mark = &marks[edge->point->index];
            if (!(*mark & (direction | MARK_AVOIDED)))
                g_ptr_array_add(pending, edge->point);
            *mark |= direction;
        }
    }
}

bool control_completes(const struct control *control, const struct node *node)
{
    const struct point *point = control_point(control, node);
    if (!point || !point->is_reachable)
        return false;
    if (node->kind == NODE_CALL)
        return point->next->point != control->abandoned;
    return node->kind != NODE_GOTO && node->kind != NODE_BREAK && node->kind != NODE_CONTINUE &&
           node->kind != NODE_RETURN && node->kind != NODE_THROW;
}

bool control_reaches(const struct control *control, const struct node *from, const struct node *to,
                     const GPtrArray *avoided)
{
    const struct point *start = from ? control_point(control, from) : control->entry;
    const struct point *end = to ? control_point(control, to) : control->exit;
    if (!start || !end)
        return false;
    g_autofree uint8_t *marks = g_new0(uint8_t, control->points->len);
    FOR_EACH (struct node *, node, avoided) {
        const struct point *point = control_point(control, node);
        if (point)
            marks[point->index] = MARK_AVOIDED;
    }
    flood(start, MARK_AHEAD, marks);
    return marks[end->index] & MARK_AHEAD;
}

bool control_always_follows(const struct control *control, const struct node *from, const struct node *later)
{
    g_autoptr(GPtrArray) avoided = g_ptr_array_new();
    g_ptr_array_add(avoided, (void *)later);
    return !control_reaches(control, from, NULL, avoided);
}

GPtrArray *control_between(const struct control *control, const struct node *from, const struct node *to)
{
    GPtrArray *nodes = arena_list(control->arena);
    const struct point *start = from ? control_point(control, from) : control->entry;
    const struct point *end = to ? control_point(control, to) : control->exit;
    if (!start || !end)
        return nodes;
    uint8_t *marks = g_new0(uint8_t, control->points->len);
    marks[start->index] = MARK_AVOIDED;
    flood(start, MARK_AHEAD, marks);
    flood(end, MARK_BEHIND, marks);
    FOR_EACH (struct point *, point, control->points)
        if (point->kind == POINT_NODE && marks[point->index] == (MARK_AHEAD | MARK_BEHIND))
            g_ptr_array_add(nodes, point->node);
    g_free(marks);
    return nodes;
}
