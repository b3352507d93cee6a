/* Which #if branches an OpenCL compiler can take. */
#ifndef KERNELS_BRANCHES_H
#define KERNELS_BRANCHES_H

#include "model/condition.h"
#include "model/project.h"

/* What every OpenCL compiler defines, and what only the compilers of CUDA, HIP, Metal or C++ do. */
extern const struct fixed_macros OPENCL_MACROS;

/* As joint_switches, for an OpenCL compiler of any version. */
GPtrArray *opencl_switches(struct arena *arena, const GPtrArray *branches);

/* Whether no OpenCL compiler takes it: it is under `#if 0`, begins with #error, or is meant for another language.
 * Accepts NULL. */
bool branch_is_never_taken(struct project *project, const struct branch *branch);

#endif
