/* Device queries, folded over a context. They are rare enough to need no cache. */
#include "track/devices.h"

enum { MOST_DEVICES = 256 };

static size_t list_devices(cl_context context, cl_device_id *devices)
{
    size_t size = 0;
    cl_int status =
        driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, MOST_DEVICES * sizeof *devices, devices, &size);
    return status == CL_SUCCESS ? size / sizeof *devices : 0;
}

cl_device_id context_first_device(cl_context context)
{
    cl_device_id devices[MOST_DEVICES];
    return list_devices(context, devices) ? devices[0] : NULL;
}

size_t context_alignment(cl_context context)
{
    cl_device_id devices[MOST_DEVICES];
    size_t strictest = 1;
    for (size_t i = list_devices(context, devices); i--;) {
        cl_uint bits = 0;
        driver.clGetDeviceInfo(devices[i], CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
        if (bits / 8 > strictest)
            strictest = bits / 8;
    }
    return strictest;
}

cl_device_svm_capabilities context_svm(cl_context context)
{
    cl_device_id devices[MOST_DEVICES];
    cl_device_svm_capabilities common = ~(cl_device_svm_capabilities)0;
    for (size_t i = list_devices(context, devices); i--;) {
        cl_device_svm_capabilities own = 0;
        driver.clGetDeviceInfo(devices[i], CL_DEVICE_SVM_CAPABILITIES, sizeof own, &own, NULL);
        common &= own;
    }
    return common;
}
