/* Preloaded after the shim, it gives PoCL traits of other drivers: devices with memory of their own, an extension's
 * function that sets a kernel's argument, and sub-buffers with any flags and of any parent. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

#define NEXT(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size)
{
    cl_int status = NEXT(clGetDeviceInfo)(device, name, room, value, size);
    if (status == CL_SUCCESS && value && name == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = CL_FALSE;
    return status;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    if (!strcmp(name, "clSetKernelArgSVMPointerARM"))
        return (void *)NEXT(clSetKernelArgSVMPointer);
    return NEXT(clGetExtensionFunctionAddressForPlatform)(platform, name);
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                         cl_int *status)
{
    (void)flags;
    cl_mem whole = NULL;
    NEXT(clGetMemObjectInfo)(parent, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof whole, &whole, NULL);
    return NEXT(clCreateSubBuffer)(whole ? whole : parent, 0, type, info, status);
}
