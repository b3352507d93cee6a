#include "rows.h"

cl_kernel twice_kernel(cl_context context)
{
    return clCreateKernel(build_file(context, "twice.cl", ""), "twice", NULL);
}
