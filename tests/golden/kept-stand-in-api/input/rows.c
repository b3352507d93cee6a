#include "api.h"

static cl_mem row;

void choose_row(cl_mem image, size_t index)
{
    const cl_buffer_region region = {index * 12, 12};
    row = clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

int read_row(cl_command_queue queue, void *bytes)
{
    return clEnqueueReadBuffer(queue, row, CL_TRUE, 0, 12, bytes, 0, NULL, NULL);
}

int read_back(cl_command_queue queue, cl_mem image, void *mapped, void *bytes)
{
    clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL);
    return clEnqueueReadBuffer(queue, image, CL_TRUE, 0, 12, bytes, 0, NULL, NULL);
}
