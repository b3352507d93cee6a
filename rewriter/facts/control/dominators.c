/* The tree of dominators, by Cooper, Harvey and Kennedy's iteration, numbered so that a question is two comparisons. */
#include "facts/control/control.h"

struct dominance {
    unsigned parent;      /* the place in `order` of its immediate dominator */
    unsigned first, size; /* its subtree, as a range in pre-order */
    unsigned place;       /* in reverse post-order, from 1; 0 if it is not reachable */
};

/* The reachable points in reverse post-order, from index 1. */
static GPtrArray *reverse_post_order(const struct control *control, struct dominance *table)
{
    struct visit {
        struct point *point;
        const struct edge *edge;
    };
    GPtrArray *order = g_ptr_array_new();
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(struct visit));
    g_array_append_val(stack, ((struct visit){control->entry, control->entry->next}));
    while (stack->len) {
        struct visit *top = &g_array_index(stack, struct visit, stack->len - 1);
        struct point *next = top->edge ? top->edge->point : NULL;
        if (!next) {
            g_ptr_array_add(order, top->point);
            stack->len--;
            continue;
        }
        top->edge = top->edge->other;
        if (!table[next->index].place++)
            g_array_append_val(stack, ((struct visit){next, next->next}));
    }
    g_ptr_array_add(order, NULL);
    for (unsigned low = 0, high = order->len - 1; low < high; low++, high--) {
        void *swapped = order->pdata[low];
        order->pdata[low] = order->pdata[high];
        order->pdata[high] = swapped;
    }
    for (unsigned i = 1; i < order->len; i++)
        table[((struct point *)order->pdata[i])->index].place = i;
    return order;
}

static struct dominance *at_place(const GPtrArray *order, struct dominance *table, unsigned place)
{
    return &table[((struct point *)order->pdata[place])->index];
}

static unsigned common_dominator(const GPtrArray *order, struct dominance *table, const struct point *point)
{
    unsigned common = 0;
    for (const struct edge *edge = point->previous; edge; edge = edge->other) {
        unsigned other = table[edge->point->index].parent ? table[edge->point->index].place : 0;
        while (common && other && common != other)
            *(common > other ? &common : &other) = at_place(order, table, MAX(common, other))->parent;
        common = common ? common : other;
    }
    return common;
}

static struct dominance *find_dominators(const struct control *control)
{
    struct dominance *table = ARENA_ARRAY(control->arena, struct dominance, control->points->len);
    g_autoptr(GPtrArray) order = reverse_post_order(control, table);
    at_place(order, table, 1)->parent = 1;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (unsigned i = 2; i < order->len; i++) {
            unsigned parent = common_dominator(order, table, order->pdata[i]);
            has_changed |= at_place(order, table, i)->parent != parent;
            at_place(order, table, i)->parent = parent;
        }
    }
    /* A subtree starts where its earlier siblings' end, so sizes are summed first and then shared out. */
    for (unsigned i = order->len; i-- > 1;) {
        struct dominance *own = at_place(order, table, i), *parent = at_place(order, table, own->parent);
        own->size++;
        own->first = i > 1 ? parent->size + 1 : 0;
        parent->size += i > 1 ? own->size : 0;
    }
    for (unsigned i = 2; i < order->len; i++)
        at_place(order, table, i)->first += at_place(order, table, at_place(order, table, i)->parent)->first;
    return table;
}

bool control_dominates(const struct control *control, const struct node *earlier, const struct node *later)
{
    const struct point *first = control_point(control, earlier), *second = control_point(control, later);
    if (earlier == later || !second || !second->is_reachable)
        return true;
    if (!first || first == second)
        return false;
    if (!control->dominance)
        ((struct control *)control)->dominance = find_dominators(control);
    const struct dominance *outer = &control->dominance[first->index], *inner = &control->dominance[second->index];
    return outer->first <= inner->first && inner->first < outer->first + outer->size;
}
