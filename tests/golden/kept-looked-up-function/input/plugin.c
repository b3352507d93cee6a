#include "setup.h"

cl_int bind_part(cl_kernel kernel, cl_mem part)
{
    return clSetKernelArg(kernel, 0, sizeof part, &part);
}
