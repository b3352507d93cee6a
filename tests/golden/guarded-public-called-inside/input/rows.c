/* A library's users may call what the library calls too. One build with a `main` does not make it a program. */
#include "rows.h"

cl_mem rows_carve(cl_mem all, size_t first)
{
    cl_buffer_region region = {first * sizeof(cl_int), 100 * sizeof(cl_int)};
    return clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

void rows_carve_into(cl_mem all, size_t first, cl_mem *rows)
{
    cl_buffer_region region = {first * sizeof(cl_int), 100 * sizeof(cl_int)};
    *rows = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

void rows_copy(cl_command_queue queue, cl_mem all, size_t first, cl_int *values)
{
    cl_mem from = rows_carve(all, first), to;
    rows_carve_into(all, first + 100, &to);
    CHECK(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, 100 * sizeof *values, values, 0, NULL, NULL));
    CHECK(clEnqueueWriteBuffer(queue, to, CL_TRUE, 0, 100 * sizeof *values, values, 0, NULL, NULL));
    clReleaseMemObject(from);
    clReleaseMemObject(to);
}

#ifdef SELF_TEST
int main(void)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_int values[100];
    rows_copy(clCreateCommandQueue(context, device, 0, NULL), clCreateBuffer(context, 0, 4096, NULL, NULL), 3, values);
}
#endif
