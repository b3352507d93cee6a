#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

extern "C" cl_int give(cl_kernel kernel, cl_mem part)
{
    return clSetKernelArg(kernel, 0, sizeof part, &part);
}

/* It brings the C library's `rename` into `std`. */
#include <cstdio>
