/* Launches a small kernel on each of many tiles, with two sub-buffers a launch until clmigrate has been run on it.
 * turns.c runs it. */
#define CL_TARGET_OPENCL_VERSION 120
#include "turns.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { TILES = 1000, TILE = 24576, BYTES = TILES * TILE, ROUNDS = 21 };

#define CHECK(call)                                                   \
    do {                                                              \
        cl_int result = (call);                                       \
        if (result != CL_SUCCESS) {                                   \
            fprintf(stderr, "line %d: error %d\n", __LINE__, result); \
            exit(1);                                                  \
        }                                                             \
    } while (0)

static const char *source = "__kernel void brighten(__global const uchar *in, __global uchar *out)\n"
                            "{\n"
                            "    size_t i = get_global_id(0);\n"
                            "    out[i] = in[i] + 1;\n"
                            "}\n";

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void launch_tiles(cl_command_queue queue, cl_kernel kernel, cl_mem image, cl_mem output)
{
    const size_t items = TILE;
    for (size_t tile = 0; tile < TILES; tile++) {
        cl_int status;
        cl_buffer_region region = {tile * TILE, TILE};
        cl_mem in = clCreateSubBuffer(image, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        CHECK(status);
        cl_mem out = clCreateSubBuffer(output, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        CHECK(status);
        CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &in));
        CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
        clReleaseMemObject(in);
        clReleaseMemObject(out);
    }
    CHECK(clFinish(queue));
}

static cl_mem filled_buffer(cl_context context, cl_command_queue queue, cl_uchar value)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, &status);
    CHECK(status);
    CHECK(clEnqueueFillBuffer(queue, buffer, &value, sizeof value, 0, BYTES, 0, NULL, NULL));
    CHECK(clFinish(queue));
    return buffer;
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    char name[256];
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    puts(name);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "brighten", &status);
    CHECK(status);

    cl_mem image = filled_buffer(context, queue, 1), output = filled_buffer(context, queue, 0);
    for (int round = 0; round < ROUNDS; round++) {
        /* Another form's context has had the device. */
        launch_tiles(queue, kernel, image, output);
        double start = microseconds();
        launch_tiles(queue, kernel, image, output);
        end_turn((microseconds() - start) / TILES);
    }

    /* The last tile is written only if the offsets were applied. */
    cl_uchar last = 0;
    CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, BYTES - 1, 1, &last, 0, NULL, NULL));
    return last != 2;
}
