/* A context's limits, folded over its devices. */
#include "emulate/device_set.h"

#include "emulate/streams.h"
#include "track/state.h"

#include <stdlib.h>

enum { LARGEST_GROUP = 256 };

static void device_set_released(Object *object)
{
    DeviceSet *devices = (DeviceSet *)object;
    claims_clear(&devices->draining);
    if (devices->fork)
        below.clReleaseKernel(devices->fork);
    if (devices->merge)
        below.clReleaseKernel(devices->merge);
}

/* For the caller to free. */
static cl_device_id *list_of(const DeviceSet *devices, size_t *count)
{
    size_t size = 0;
    below.clGetContextInfo(devices->object.handle, CL_CONTEXT_DEVICES, 0, NULL, &size);
    cl_device_id *list = allocate(size);
    below.clGetContextInfo(devices->object.handle, CL_CONTEXT_DEVICES, size, list, NULL);
    *count = size / sizeof *list;
    return list;
}

static void query_limits(DeviceSet *devices)
{
    size_t count;
    cl_device_id *list = list_of(devices, &count);
    devices->several = count > 1;
    devices->unified = true;
    devices->group = LARGEST_GROUP;
    devices->alignment = 1;
    devices->constant_limit = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        cl_uint bits = 0;
        cl_ulong constant = 0;
        cl_bool unified = CL_FALSE;
        below.clGetDeviceInfo(list[i], CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
        below.clGetDeviceInfo(list[i], CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
        below.clGetDeviceInfo(list[i], CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, sizeof constant, &constant, NULL);
        devices->unified &= unified != CL_FALSE;
        if (bits / 8 > devices->alignment)
            devices->alignment = bits / 8;
        if (constant < devices->constant_limit)
            devices->constant_limit = constant;
    }
    free(list);
}

DeviceSet *device_set_of(cl_context context)
{
    DeviceSet *devices = table_find(&records, OBJECT_CONTEXT, context);
    if (devices) {
        devices->object.references++;
        return devices;
    }
    devices = table_add(&records, OBJECT_CONTEXT, context, sizeof *devices);
    devices->object.released = device_set_released;
    query_limits(devices);
    return devices;
}

void device_set_fit_group(DeviceSet *devices, cl_kernel kernel)
{
    size_t count;
    cl_device_id *list = list_of(devices, &count);
    for (size_t i = 0; i < count; i++) {
        size_t largest = 1;
        below.clGetKernelWorkGroupInfo(kernel, list[i], CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest, NULL);
        devices->group = largest < devices->group ? largest : devices->group;
    }
    free(list);
}
