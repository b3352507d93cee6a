/* The memory that each kernel has as its arguments. It is recorded for all, since a buffer may get its first
 * slice after it was set. */
#ifndef SHIM_BINDINGS_H
#define SHIM_BINDINGS_H

#include "emulate/areas.h"

typedef struct {
    Area *area; /* held */
    bool asked; /* the driver has been asked for `use` */
    unsigned use;
} Binding;

typedef struct {
    Object object;
    cl_uint count;
    Binding bindings[];
} BoundKernel;

static inline BoundKernel *bound_kernel_of(cl_kernel kernel)
{
    return table_find(&records, OBJECT_KERNEL, kernel);
}

/* NULL if the handle is no kernel. */
BoundKernel *bound_kernel_add(cl_kernel kernel);

/* The area may be NULL. */
void binding_set(BoundKernel *kernel, cl_uint index, Area *area);

/* Which of READS and WRITES the kernel may do to an argument's area. Neither, if it has none or is a number.
 * Only what the specification guarantees rules out a write. A cast takes `const` away, so that adds just SAYS_CONST. */
unsigned binding_use(BoundKernel *kernel, cl_uint index);

#endif
