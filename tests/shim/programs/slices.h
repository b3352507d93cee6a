/* What the scenarios of the emulation share. Each function exits on failure. */
#ifndef SLICES_H
#define SLICES_H

#include "rig.h"

/* `first` and `count` are integers. */
cl_mem odd_slice(cl_mem parent, cl_mem_flags flags, size_t first, size_t count);

/* Each integer of the parent is its index, and those of one stretch that much more. */
void expect_added(cl_command_queue queue, cl_mem parent, int first, int count, int amount);

/* The one kernel of a new program. */
cl_kernel kernel_from(const Rig *rig, const char *text);

#endif
