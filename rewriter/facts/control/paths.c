/* The questions about paths. */
#include "facts/control/control.h"

struct point *control_point(const struct control *control, const struct node *node)
{
    return g_hash_table_lookup(control->by_node, node);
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
    bool *is_closed = g_new0(bool, control->points->len);
    FOR_EACH (struct node *, node, avoided) {
        const struct point *point = control_point(control, node);
        if (point)
            is_closed[point->index] = true;
    }
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)start);
    bool reaches = false;
    for (unsigned i = 0; i < pending->len && !reaches; i++) {
        for (struct edge *edge = ((struct point *)pending->pdata[i])->next; edge; edge = edge->other) {
            reaches |= edge->point == end;
            if (!is_closed[edge->point->index])
                g_ptr_array_add(pending, edge->point);
            is_closed[edge->point->index] = true;
        }
    }
    g_free(is_closed);
    return reaches;
}

bool control_always_follows(const struct control *control, const struct node *from, const struct node *later)
{
    g_autoptr(GPtrArray) avoided = g_ptr_array_new();
    g_ptr_array_add(avoided, (void *)later);
    return !control_reaches(control, from, NULL, avoided);
}

/* It costs only as much as it sees, for questions that are asked of many places in one long function. */
void control_walk(const struct control *control, const struct node *from, enum direction direction,
                  bool (*visit)(const struct point *point, void *context), void *context)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, control_point(control, from));
    FOR_EACH (const struct point *, point, pending)
        for (const struct edge *edge = direction == FORWARD ? point->next : point->previous; edge; edge = edge->other)
            if (g_hash_table_add(seen, edge->point) && visit(edge->point, context))
                g_ptr_array_add(pending, edge->point);
}
