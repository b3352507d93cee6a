/* The numbers 0 to 1023 on the device, and what they should become. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "setup.h"

enum { COUNT = 1024, PART = 100 };

struct fixture {
    cl_context context;
    cl_command_queue queue;
    cl_mem all;
    size_t first; /* the element that the command line asks to start at */
    cl_int want[COUNT];
};

static inline void fixture_open(struct fixture *fixture, int argc, char **argv)
{
    cl_int err;
    cl_device_id device = first_device();
    for (int i = 0; i < COUNT; i++)
        fixture->want[i] = i;
    fixture->first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    fixture->context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    fixture->queue = clCreateCommandQueue(fixture->context, device, 0, &err);
    fixture->all = clCreateBuffer(fixture->context, CL_MEM_COPY_HOST_PTR, sizeof fixture->want, fixture->want, &err);
    CHECK(err);
}

static inline void fixture_expect(struct fixture *fixture, size_t start, size_t count, cl_int factor, cl_int term)
{
    for (size_t i = start; i < start + count; i++)
        fixture->want[i] = fixture->want[i] * factor + term;
}

static inline void launch(cl_command_queue queue, cl_kernel kernel, size_t items)
{
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static inline int fixture_verdict(struct fixture *fixture)
{
    static cl_int got[COUNT];
    CHECK(clEnqueueReadBuffer(fixture->queue, fixture->all, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    return verdict(got, fixture->want, sizeof got);
}

#endif
