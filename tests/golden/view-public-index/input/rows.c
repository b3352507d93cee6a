/* The library's users may give another index than its own call does. */
#include "rows.h"

void rows_add(cl_context context, cl_mem all, cl_uint slot)
{
    const size_t items = 100;
    cl_command_queue queue = clCreateCommandQueue(context, first_device(), 0, NULL);
    cl_kernel add = clCreateKernel(build_file(context, "ops.cl", ""), "add", NULL);
    cl_buffer_region region = {32 * sizeof(cl_int), items * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(add, 0, sizeof all, &all));
    CHECK(clSetKernelArg(add, 1, sizeof all, &all));
    CHECK(clSetKernelArg(add, slot, sizeof part, &part));
    CHECK(clEnqueueNDRangeKernel(queue, add, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clFinish(queue));
    clReleaseMemObject(part);
}

void rows_add_first(cl_context context, cl_mem all)
{
    rows_add(context, all, 0);
}
