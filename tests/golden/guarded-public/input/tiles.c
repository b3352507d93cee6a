#include "setup.h"

static cl_mem cut(cl_mem whole, size_t origin)
{
    cl_int err;
    cl_buffer_region region = {origin, 256};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    return part;
}

cl_mem tiles_header(cl_mem whole, size_t origin)
{
    return cut(whole, origin);
}

void tiles_footer(cl_mem whole, size_t origin, cl_mem *footer)
{
    *footer = cut(whole, origin);
}

void tiles_add(cl_context context, cl_command_queue queue, cl_mem whole, size_t origin, cl_int amount)
{
    size_t items = 64;
    cl_kernel kernel = clCreateKernel(build_file(context, "add.cl", ""), "add", NULL);
    cl_mem part = cut(whole, origin);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    CHECK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clReleaseMemObject(part));
}
