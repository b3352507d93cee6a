/* The devices of one context, and the emulation's own kernel for them.
 *
 * The record's references are those of the queues and parents that use it. So the kernel, which keeps the
 * context alive, goes before the last of them does. */
#ifndef SHIM_DEVICE_SET_H
#define SHIM_DEVICE_SET_H

#include "emulate/layer.h"

/* The merge kernel reads this many bytes at a time, so a stage's size is a multiple of it. */
enum { MERGE_GRAIN = 16 };

typedef struct {
    Object object;
    bool several;
    bool unified;           /* all work in the host's memory */
    size_t alignment;       /* the strictest, in bytes */
    size_t constant_limit;  /* the largest buffer that every device takes as __constant */
    struct Claim *draining; /* of queues that were released while they were busy */
    cl_kernel merge;
    size_t merge_group;
} DeviceSet;

/* Returns a new reference, for record_release. */
DeviceSet *device_set_of(cl_context context);

/* Builds the merge kernel, the first time. */
cl_int merge_prepare(DeviceSet *devices);

/* Enqueues a kernel that writes into a range of the parent only the bytes in which two copies of it differ. */
cl_int merge_enqueue(const DeviceSet *devices, cl_command_queue queue, cl_mem parent, Range range, cl_mem before,
                     cl_mem after, cl_uint waits, const cl_event *wait_list, cl_event *event);

#endif
