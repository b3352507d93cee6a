/* A buffer of 1024 counting integers, and what they should come to. */
#ifndef RIG_H
#define RIG_H

#include "setup.h"

enum { COUNT = 1024, PART = 64 };

struct rig {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem all;
    size_t first;
    cl_int want[COUNT];
};

static inline void rig_open(struct rig *rig, int argc, char **argv, const char *kernels)
{
    cl_device_id device = first_device();
    for (int i = 0; i < COUNT; i++)
        rig->want[i] = i;
    rig->first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    rig->context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    rig->queue = clCreateCommandQueue(rig->context, device, 0, NULL);
    rig->program = build_file(rig->context, kernels, "");
    rig->all = clCreateBuffer(rig->context, CL_MEM_COPY_HOST_PTR, sizeof rig->want, rig->want, NULL);
}

static inline void rig_expect(struct rig *rig, size_t start, size_t count, cl_int amount)
{
    for (size_t i = start; i < start + count; i++)
        rig->want[i] += amount;
}

static inline int rig_close(struct rig *rig)
{
    cl_int got[COUNT];
    CHECK(clEnqueueReadBuffer(rig->queue, rig->all, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    clReleaseCommandQueue(rig->queue);
    return verdict(got, rig->want, sizeof got);
}

#endif
