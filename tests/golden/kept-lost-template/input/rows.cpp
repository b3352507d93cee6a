#include "stage.hpp"

void scale_row(cl_command_queue queue, cl_program program, cl_mem table, size_t row, size_t row_bytes)
{
    cl_buffer_region region = {row * row_bytes, row_bytes};
    cl_mem part = clCreateSubBuffer(table, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    scale(queue, program, part, 2.0f);
    clReleaseMemObject(part);
}
