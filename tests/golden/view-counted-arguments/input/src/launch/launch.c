#include "launch.h"

/* Sets as many arguments as the kernel says it has. */
void launch(cl_command_queue queue, cl_kernel kernel, size_t items, const struct argument *arguments)
{
    cl_uint count;
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    for (cl_uint i = 0; i < count; i++)
        CHECK(clSetKernelArg(kernel, i, arguments[i].size,
                             arguments[i].value));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}
