#include "rows.h"

cl_mem carve(cl_mem all, size_t start)
{
    cl_int err;
    cl_buffer_region region = {start * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    return part;
}
