#include "fixture.h"

static inline cl_mem carve(cl_mem all, size_t start)
{
    cl_buffer_region region = {start * sizeof(cl_int), PART * sizeof(cl_int)};
    return clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static inline void run_part(cl_command_queue queue, cl_kernel kernel, cl_mem all, size_t start)
{
    cl_buffer_region region = {start * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    launch(queue, kernel, PART);
    CHECK(clReleaseMemObject(part));
}
