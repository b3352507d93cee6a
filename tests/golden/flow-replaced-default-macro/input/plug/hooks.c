/* Nothing but the name ties this to the program. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdlib.h>

void take_second(cl_command_queue queue, cl_mem buffer)
{
    cl_int number;
    if (clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof number, &number, 0, NULL, NULL) != CL_SUCCESS)
        exit(1);
}
