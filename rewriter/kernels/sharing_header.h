/* Where the macros go that give a kernel its offsets under OpenCL alone. */
#ifndef KERNELS_SHARING_HEADER_H
#define KERNELS_SHARING_HEADER_H

#include "kernels/outline.h"
#include "model/project.h"

/* The one file that defines the macro for `__kernel` and `__global__` before a list, or NULL. Whoever
 * compiles the kernel has read that, so it can hold the definitions for all its users. */
struct source *sharing_header(struct project *project, const struct outline *outline);

#endif
