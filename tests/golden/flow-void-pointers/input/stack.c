#include "stack.h"

#include <stdlib.h>

struct stack {
    void **items;
    size_t count;
};

struct stack *stack_new(void)
{
    return calloc(1, sizeof(struct stack));
}

void stack_push(struct stack *stack, void *item)
{
    stack->items = realloc(stack->items, (stack->count + 1) * sizeof item);
    stack->items[stack->count++] = item;
}

void stack_each(struct stack *stack, void (*visit)(void *, void *, void *), void *a, void *b)
{
    for (void **item = stack->items; item < stack->items + stack->count; item++)
        visit(*item, a, b);
}
