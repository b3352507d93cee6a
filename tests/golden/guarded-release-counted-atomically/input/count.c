#define _GNU_SOURCE
#include "setup.h"

#include <dlfcn.h>

int live;

cl_int clReleaseMemObject(cl_mem memory)
{
    cl_int (*next)(cl_mem) = (cl_int (*)(cl_mem))dlsym(RTLD_NEXT, "clReleaseMemObject");
    __atomic_fetch_sub(&live, 1, __ATOMIC_RELAXED);
    return next(memory);
}
