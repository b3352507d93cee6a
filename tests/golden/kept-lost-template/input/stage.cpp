#include "stage.hpp"
#include <generated/sizes.hpp>

template <typename T> void scale(cl_command_queue queue, cl_program program, cl_mem values, T factor)
{
    cl_kernel kernel = clCreateKernel(program, "scale", nullptr);
    auto sizes = generated::sizes();
    size_t count = sizes.row_length();
    clSetKernelArg(kernel, 0, sizeof values, &values);
    clSetKernelArg(kernel, 1, sizeof factor, &factor);
    clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
    clReleaseKernel(kernel);
}

template void scale<float>(cl_command_queue, cl_program, cl_mem, float);
