/* The program's own definitions of OpenCL's functions, which pass each call on to a library that is opened at run time. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

static struct {
    __typeof__(clCreateSubBuffer) *clCreateSubBuffer;
    __typeof__(clSetKernelArg) *clSetKernelArg;
} loaded;

static void *look_up(const char *name)
{
    return dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), name);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info, cl_int *err)
{
    loaded.clCreateSubBuffer = look_up("clCreateSubBuffer");
    return loaded.clCreateSubBuffer(buffer, flags, type, info, err);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    loaded.clSetKernelArg = look_up("clSetKernelArg");
    return loaded.clSetKernelArg(kernel, index, size, value);
}

static cl_int release(cl_mem buffer)
{
    cl_int (*function)(cl_mem) = look_up("clReleaseMemObject");
    return function(buffer);
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    return release(buffer);
}
