/* The emulation's own two kernels: one makes two copies of a range of a parent, and the other later writes into
 * that range only the bytes in which they differ. */
#ifndef SHIM_MERGING_H
#define SHIM_MERGING_H

#include "emulate/job.h"

/* The copies must have room for whole words of four bytes. */
typedef struct {
    cl_mem parent, before, after;
    Range range;
} Merge;

/* Builds both, the first time. */
cl_int merge_prepare(DeviceSet *devices);

/* Enqueues the `fork` or the `merge` of the job's devices, behind the job's wait list. */
cl_int merge_enqueue(const Job *job, cl_kernel kernel, const Merge *merge, cl_event *event);

#endif
