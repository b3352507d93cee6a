#define _GNU_SOURCE
#include "setup.h"

#include <dlfcn.h>

int live;

cl_int clReleaseMemObject(cl_mem memory)
{
    cl_int (*next)(cl_mem) = (cl_int (*)(cl_mem))dlsym(RTLD_NEXT, "clReleaseMemObject");
    live--;
    return next(memory);
}
