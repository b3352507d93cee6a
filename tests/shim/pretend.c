/* Preloaded after the emulation, it gives PoCL two traits of other drivers: devices with memory of their own, and an
 * extension's function that sets a kernel's argument. */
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
