#include "setup.h"

int live;

cl_int __real_clReleaseMemObject(cl_mem memory);

cl_int __wrap_clReleaseMemObject(cl_mem memory)
{
    live--;
    return __real_clReleaseMemObject(memory);
}
