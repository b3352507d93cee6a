/* The devices of one context, and the emulation's own kernels for them.
 *
 * The record's references are those of the queues and parents that use it. So the kernels, which keep the
 * context alive, go before the last of them does. */
#ifndef SHIM_DEVICE_SET_H
#define SHIM_DEVICE_SET_H

#include "emulate/layer.h"

typedef struct {
    Object object;
    bool several;
    bool unified;           /* all work in the host's memory */
    size_t alignment;       /* the strictest, in bytes */
    size_t constant_limit;  /* the largest buffer that every device takes as __constant */
    struct Claim *draining; /* of queues that were released while they were busy */
    cl_kernel fork, merge;  /* see merging.h */
    size_t group;           /* one size for all their launches, since a CPU driver compiles again for each */
} DeviceSet;

/* Returns a new reference, for record_release. */
DeviceSet *device_set_of(cl_context context);

/* Lowers `group` to what every device takes for the kernel. */
void device_set_fit_group(DeviceSet *devices, cl_kernel kernel);

#endif
