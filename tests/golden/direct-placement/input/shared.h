#ifndef SHARED_H
#define SHARED_H

#include "setup.h"

enum { CELLS = 1024, TILE = 64, CELL = sizeof(cl_int) };

static const cl_int ONE = 1;
static cl_command_queue queue;

static cl_int launch(cl_kernel kernel, size_t items)
{
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

static inline void in_header(cl_kernel kernel, cl_mem all, const cl_buffer_region *region)
{
    cl_int err;
    cl_mem tile = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, region, &err);
    CHECK(err);
    CHECK(clSetKernelArg(kernel, 0, sizeof tile, &tile));
    CHECK(launch(kernel, TILE));
    clReleaseMemObject(tile);
}

#endif
