/* Each device gets a slice of both buffers. The first command that meets the launches is a read on a fixed queue. */
#include "setup.h"

enum { MOST_DEVICES = 4, COUNTS = 64, BYTES = COUNTS * sizeof(cl_int) };

int main(void)
{
    static cl_int counts[MOST_DEVICES * COUNTS];
    const size_t items = COUNTS;
    cl_platform_id platform;
    cl_device_id devices[MOST_DEVICES];
    cl_command_queue queues[MOST_DEVICES];
    cl_uint count;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, devices, &count));
    count = count < MOST_DEVICES ? count : MOST_DEVICES;
    cl_context context = clCreateContext(NULL, count, devices, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(build_file(context, "twice.cl", ""), "twice", NULL);
    cl_mem input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof counts, counts, NULL);
    cl_mem output = clCreateBuffer(context, 0, sizeof counts, NULL, NULL);

    cl_mem from[MOST_DEVICES], to[MOST_DEVICES];
    for (cl_uint i = 0; i < count; i++) {
        cl_buffer_region region = {i * BYTES, BYTES};
        queues[i] = clCreateCommandQueue(context, devices[i], 0, NULL);
        from[i] = clCreateSubBuffer(input, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        to[i] = clCreateSubBuffer(output, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    }
    for (cl_uint i = 0; i < count; i++) {
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &from[i]));
        CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &to[i]));
        for (int round = 0; round < 2; round++)
            CHECK(clEnqueueNDRangeKernel(queues[i], kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    }
    CHECK(clEnqueueReadBuffer(queues[count - 1], output, CL_TRUE, 0, sizeof counts, counts, 0, NULL, NULL));
    return 0;
}
