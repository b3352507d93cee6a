/* A walk that costs only as much as it sees, for questions that are asked of many places in one long function. */
#include "facts/control/control.h"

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
