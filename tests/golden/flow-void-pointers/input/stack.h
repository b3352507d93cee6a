/* Knows nothing of OpenCL. */
struct stack *stack_new(void);
void stack_push(struct stack *stack, void *item);
void stack_each(struct stack *stack, void (*visit)(void *, void *, void *), void *a, void *b);
