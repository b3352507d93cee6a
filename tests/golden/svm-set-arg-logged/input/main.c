/* A wrapper gives way to the right call only if it does nothing else on success. */
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <stdio.h>

static cl_int plain(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return clSetKernelArg(kernel, index, size, value);
}

static cl_int logged(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    printf("argument %u\n", index);
    return clSetKernelArg(kernel, index, size, value);
}

cl_int set_all(cl_context context, int count)
{
    const char *text = "__kernel void k(__global int *a, __global int *b, int c, int d) { *a = *b + c + d; }";
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    int *cells = clSVMAlloc(context, CL_MEM_READ_WRITE, 64, 0);
    cl_int status = plain(kernel, 0, sizeof cells, &cells);
    status |= logged(kernel, 1, sizeof cells, &cells);
    status |= plain(kernel, 2, sizeof count, &count);
    return status | logged(kernel, 3, sizeof count, &count);
}
