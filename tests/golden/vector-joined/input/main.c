#include "setup.h"

#define TEXT(code) #code

static const char *first_text = TEXT(
    __kernel void raise(__global float8 *v)
    {
        v[0].s72 = (float2)(1, 2);
    }
);

static const char *second_text = TEXT(
    __kernel void lower(__global float8 *v)
    {
        v[1].s72 = (float2)(3, 4);
    }
);

static cl_program build_both(cl_context context)
{
    char joined[16384];
    strcpy(joined, first_text);
    strcat(joined, second_text);
    return build_text(context, joined, "");
}

static void launch(cl_command_queue queue, cl_program program, const char *name, cl_mem data)
{
    cl_int err;
    size_t one = 1;
    cl_kernel kernel = clCreateKernel(program, name, &err);
    CHECK(err);
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
    clReleaseKernel(kernel);
}

/* A slice must end up as a buffer of its own does. */
int main(int argc, char **argv)
{
    enum { SIZE = 256 };
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    static float got[2 * SIZE], want[2 * SIZE];
    for (size_t i = 0; i < 2 * SIZE; i++)
        got[i] = want[i] = (float)(i % 29);

    cl_int err;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &err);
    cl_program program = build_both(context);
    cl_mem own = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, SIZE * sizeof *want, want + first, &err);
    cl_mem parent = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof got, got, &err);
    cl_buffer_region region = {first * sizeof *got, SIZE * sizeof *got};
    cl_mem slice = clCreateSubBuffer(parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    launch(queue, program, "raise", own);
    launch(queue, program, "raise", slice);
    launch(queue, program, "lower", own);
    launch(queue, program, "lower", slice);
    clReleaseMemObject(slice);
    CHECK(clEnqueueReadBuffer(queue, own, CL_TRUE, 0, SIZE * sizeof *want, want + first, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, parent, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    return verdict(got, want, sizeof got);
}
