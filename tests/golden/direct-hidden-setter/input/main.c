#include "setup.h"

static void on_tile(cl_command_queue queue, cl_kernel kernel, cl_mem all, size_t first, size_t items)
{
    cl_buffer_region region = {first * sizeof(cl_int), items * sizeof(cl_int)};
    cl_mem tile = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof tile, &tile));
#ifdef NO_AMOUNT
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){0}));
#endif
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    clReleaseMemObject(tile);
}

int main(void)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(build_file(context, "add.cl", ""), "add", NULL);
    cl_mem all = clCreateBuffer(context, 0, 4096, NULL, NULL);
    for (size_t first = 0; first <= 32; first += 32)
        on_tile(queue, kernel, all, first, 64);
#ifdef ALSO_WHOLE
    /* This would run with the tile's offset. */
    CHECK(clSetKernelArg(kernel, 0, sizeof all, &all));
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
#endif
    return 0;
}
