#include "harness.h"

int main(int argc, char **argv)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(build_text(context, "__kernel void test(__global int *p) { *p = 1; }", ""), "test", NULL);
    cl_mem whole = clCreateBuffer(context, 0, 4096, NULL, NULL);
    cl_buffer_region region = {(argc > 1 ? strtoul(argv[1], NULL, 10) : 0) * sizeof(cl_int), 256};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(set_argument(kernel, 0, sizeof(cl_mem), &part));
    CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
    clReleaseMemObject(part);
    return clFinish(queue);
}
