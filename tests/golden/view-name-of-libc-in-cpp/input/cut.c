/* <string.h> and <stdio.h> declare these names, and this file includes neither. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

static size_t index;
static cl_mem rename(cl_mem whole, size_t count)
{
    cl_buffer_region region = {index * sizeof(cl_int), count * sizeof(cl_int)};
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

cl_mem cut(cl_mem whole, size_t first, size_t count)
{
    index = first;
    return rename(whole, count);
}
