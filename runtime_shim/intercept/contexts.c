/* Contexts, samplers and queues, extensions, and what all calls share: counting references and noting errors. */
#include "intercept/intercept.h"

#include "checks/check.h"
#include "track/journal.h"
#include "track/state.h"

#include <string.h>

enum { MOST_PROPERTIES = 64 };

typedef void(CL_CALLBACK *ContextCallback)(const char *, const void *, size_t, void *);

void note_retain(ObjectKind kind, const void *handle)
{
    shim_lock();
    object_retain(kind, handle);
    shim_unlock();
}

void note_release(ObjectKind kind, const void *handle)
{
    shim_lock();
    object_release(kind, handle);
    shim_unlock();
}

cl_int note_outcome(cl_int status)
{
    if (status < 0 && with_checks) {
        shim_lock();
        journal_totals()->refused_origins += status == CL_MISALIGNED_SUB_BUFFER_OFFSET;
        NOTIFY(refused, status);
        shim_unlock();
    }
    return status;
}

INTERCEPT_QUERY(clGetDeviceIDs,
                (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *count),
                (platform, type, room, devices, count))

/* Programs probe for what a device has, so an error here is no finding. */
INTERCEPT_PLAIN(cl_int, clGetDeviceInfo,
                (cl_device_id device, cl_device_info name, size_t room, void *value, size_t *size),
                (device, name, room, value, size))
{
    cl_int status = driver.clGetDeviceInfo(device, name, room, value, size);
    cl_uint bits;
    if (status == CL_SUCCESS && name == CL_DEVICE_MEM_BASE_ADDR_ALIGN && value && room >= sizeof bits) {
        memcpy(&bits, value, sizeof bits);
        shim_lock();
        NOTIFY(alignment_queried, bits);
        shim_unlock();
    }
    return status;
}

static void *note_extension(const char *name, void *address)
{
    shim_lock();
    if (address && !strncmp(name, "clEnqueue", strlen("clEnqueue")))
        order_admit_unseen();
    shim_unlock();
    return address;
}

INTERCEPT_PLAIN(void *, clGetExtensionFunctionAddress, (const char *name), (name))
{
    return note_extension(name, driver.clGetExtensionFunctionAddress(name));
}

INTERCEPT_PLAIN(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id platform, const char *name),
                (platform, name))
{
    return note_extension(name, driver.clGetExtensionFunctionAddressForPlatform(platform, name));
}

static void note_object(ObjectKind kind, void *handle)
{
    Site site = site_here();
    shim_lock();
    object_add(kind, handle, sizeof(Object), site);
    shim_unlock();
}

INTERCEPT_CREATION(cl_context, clCreateContext,
                   (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                    ContextCallback notify, void *data, cl_int *status),
                   (properties, count, devices, notify, data, status), note_object(OBJECT_CONTEXT, handle))

INTERCEPT_CREATION(cl_context, clCreateContextFromType,
                   (const cl_context_properties *properties, cl_device_type type, ContextCallback notify, void *data,
                    cl_int *status),
                   (properties, type, notify, data, status), note_object(OBJECT_CONTEXT, handle))

INTERCEPT_COUNT(cl_context, clRetainContext, note_retain(OBJECT_CONTEXT, handle))
INTERCEPT_COUNT(cl_context, clReleaseContext, note_release(OBJECT_CONTEXT, handle))

INTERCEPT_CREATION(cl_sampler, clCreateSampler,
                   (cl_context context, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter,
                    cl_int *status),
                   (context, normalized, addressing, filter, status), note_object(OBJECT_SAMPLER, handle))

INTERCEPT_CREATION(cl_sampler, clCreateSamplerWithProperties,
                   (cl_context context, const cl_sampler_properties *properties, cl_int *status),
                   (context, properties, status), note_object(OBJECT_SAMPLER, handle))

INTERCEPT_COUNT(cl_sampler, clRetainSampler, note_retain(OBJECT_SAMPLER, handle))
INTERCEPT_COUNT(cl_sampler, clReleaseSampler, note_release(OBJECT_SAMPLER, handle))

static cl_command_queue note_queue(cl_command_queue queue)
{
    cl_command_queue_properties properties = 0;
    if (!queue)
        return NULL;
    driver.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    Site site = site_here();
    shim_lock();
    queue_add(queue, properties, site);
    shim_unlock();
    return queue;
}

/* A trace holds each kernel's time, so its queues profile. */
INTERCEPT_MAKER(cl_command_queue, clCreateCommandQueue,
                (cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *status),
                (context, device, properties, status))
{
    properties |= settings.trace ? CL_QUEUE_PROFILING_ENABLE : 0;
    return note_queue(driver.clCreateCommandQueue(context, device, properties, status));
}

static const cl_queue_properties *with_profiling(const cl_queue_properties *given, cl_queue_properties *list)
{
    size_t count = 2;
    list[0] = CL_QUEUE_PROPERTIES;
    list[1] = CL_QUEUE_PROFILING_ENABLE;
    for (const cl_queue_properties *pair = given; pair && pair[0]; pair += 2) {
        if (count + 2 >= MOST_PROPERTIES)
            return given;
        if (pair[0] == CL_QUEUE_PROPERTIES) {
            list[1] |= pair[1];
        } else {
            list[count++] = pair[0];
            list[count++] = pair[1];
        }
    }
    list[count] = 0;
    return list;
}

INTERCEPT_MAKER(cl_command_queue, clCreateCommandQueueWithProperties,
                (cl_context context, cl_device_id device, const cl_queue_properties *properties, cl_int *status),
                (context, device, properties, status))
{
    cl_queue_properties list[MOST_PROPERTIES];
    properties = settings.trace ? with_profiling(properties, list) : properties;
    return note_queue(driver.clCreateCommandQueueWithProperties(context, device, properties, status));
}

INTERCEPT_COUNT(cl_command_queue, clRetainCommandQueue, note_retain(OBJECT_QUEUE, handle))
INTERCEPT_COUNT(cl_command_queue, clReleaseCommandQueue, note_release(OBJECT_QUEUE, handle))
