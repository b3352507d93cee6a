/* An OpenCL driver that does nothing, so that what is measured above it is the shim alone.
 * Load it with OCL_ICD_VENDORS=/path/to/this/library.
 *
 * Every kernel is tile(global int *values_raw, ulong values_offset), and every command ends at once.
 * A launch of FATAL_SIZE work-items is accepted and kills the queue, as a fault does on a GPU. */
#include <CL/cl_icd.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): the signatures are OpenCL's. */

enum { FATAL_SIZE = 13 };

typedef struct {
    const cl_icd_dispatch *dispatch;
    bool failed;
} Handle;

static const cl_icd_dispatch dispatch;
static Handle platform = {&dispatch, false}, device = {&dispatch, false};

static void *make(cl_int *status)
{
    Handle *handle = malloc(sizeof *handle);
    if (handle)
        *handle = (Handle){&dispatch, false};
    if (status)
        *status = handle ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    return handle;
}

static cl_int answer(const void *bytes, size_t length, size_t room, void *value, size_t *size)
{
    if (value && room < length)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, length);
    if (size)
        *size = length;
    return CL_SUCCESS;
}

#define QUESTION size_t room, void *value, size_t *size
#define TEXT(text) answer(text, strlen(text) + 1, room, value, size)
#define NUMBER(type, number) answer(&(type){number}, sizeof(type), room, value, size)

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    if (platforms && room)
        *platforms = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int get_devices(cl_platform_id owner, cl_device_type type, cl_uint room, cl_device_id *devices,
                          cl_uint *count)
{
    if (devices && room)
        *devices = (cl_device_id)&device;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id owner, cl_platform_info name, QUESTION)
{
    return TEXT(name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                : name == CL_PLATFORM_VERSION  ? "OpenCL 1.2 stub"
                                               : "stub");
}

static cl_int device_info(cl_device_id owner, cl_device_info name, QUESTION)
{
    return name == CL_DEVICE_NAME ? TEXT("stub") : CL_INVALID_VALUE;
}

static cl_int queue_info(cl_command_queue queue, cl_command_queue_info name, QUESTION)
{
    return name == CL_QUEUE_PROPERTIES ? NUMBER(cl_command_queue_properties, 0) : CL_INVALID_VALUE;
}

static cl_int kernel_info(cl_kernel kernel, cl_kernel_info name, QUESTION)
{
    return name == CL_KERNEL_NUM_ARGS        ? NUMBER(cl_uint, 2)
           : name == CL_KERNEL_FUNCTION_NAME ? TEXT("tile")
                                             : CL_INVALID_VALUE;
}

static cl_int argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, QUESTION)
{
    if (name == CL_KERNEL_ARG_ADDRESS_QUALIFIER)
        return NUMBER(cl_uint, index ? CL_KERNEL_ARG_ADDRESS_PRIVATE : CL_KERNEL_ARG_ADDRESS_GLOBAL);
    if (name == CL_KERNEL_ARG_NAME)
        return TEXT(index ? "values_offset" : "values_raw");
    return name == CL_KERNEL_ARG_TYPE_NAME ? TEXT(index ? "ulong" : "int*") : CL_INVALID_VALUE;
}

static cl_int event_info(cl_event event, cl_event_info name, QUESTION)
{
    return NUMBER(cl_int, ((Handle *)event)->failed ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
                                 void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *status)
{
    return make(status);
}

static cl_command_queue create_queue(cl_context context, cl_device_id owner, cl_command_queue_properties properties,
                                     cl_int *status)
{
    return make(status);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    return make(status);
}

static cl_program create_program(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                 cl_int *status)
{
    return make(status);
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
    return CL_SUCCESS;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    return make(status);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    return CL_SUCCESS;
}

static cl_int mark(cl_command_queue queue, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    cl_int status = CL_SUCCESS;
    if (event && (*event = make(&status)))
        ((Handle *)*event)->failed = ((Handle *)queue)->failed;
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *origin,
                     const size_t *global, const size_t *local, cl_uint waits, const cl_event *wait_list,
                     cl_event *event)
{
    ((Handle *)queue)->failed |= *global == FATAL_SIZE;
    return mark(queue, waits, wait_list, event);
}

static cl_int finish(cl_command_queue queue)
{
    return ((Handle *)queue)->failed ? CL_INVALID_COMMAND_QUEUE : CL_SUCCESS;
}

static cl_int wait_for(cl_uint count, const cl_event *events)
{
    return ((Handle *)events[count - 1])->failed ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

static cl_int call_back(cl_event event, cl_int trigger, void(CL_CALLBACK *callback)(cl_event, cl_int, void *),
                        void *data)
{
    callback(event, ((Handle *)event)->failed ? CL_OUT_OF_RESOURCES : trigger, data);
    return CL_SUCCESS;
}

/* There is no retain, so a release frees. */
#define RELEASE(type)                         \
    static cl_int release_##type(type handle) \
    {                                         \
        free(handle);                         \
        return CL_SUCCESS;                    \
    }
RELEASE(cl_context)
RELEASE(cl_command_queue)
RELEASE(cl_mem)
RELEASE(cl_program)
RELEASE(cl_kernel)
RELEASE(cl_event)

static const cl_icd_dispatch dispatch = {
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = get_devices,
    .clGetDeviceInfo = device_info,
    .clCreateContext = create_context,
    .clReleaseContext = release_cl_context,
    .clCreateCommandQueue = create_queue,
    .clGetCommandQueueInfo = queue_info,
    .clReleaseCommandQueue = release_cl_command_queue,
    .clCreateBuffer = create_buffer,
    .clReleaseMemObject = release_cl_mem,
    .clCreateProgramWithSource = create_program,
    .clBuildProgram = build,
    .clReleaseProgram = release_cl_program,
    .clCreateKernel = create_kernel,
    .clGetKernelInfo = kernel_info,
    .clGetKernelArgInfo = argument_info,
    .clSetKernelArg = set_argument,
    .clReleaseKernel = release_cl_kernel,
    .clEnqueueNDRangeKernel = launch,
    .clEnqueueMarkerWithWaitList = mark,
    .clFinish = finish,
    .clWaitForEvents = wait_for,
    .clGetEventInfo = event_info,
    .clSetEventCallback = call_back,
    .clReleaseEvent = release_cl_event,
};

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *name)
{
    if (!strcmp(name, "clIcdGetPlatformIDsKHR"))
        return (void *)get_platforms;
    return strcmp(name, "clGetPlatformInfo") ? NULL : (void *)platform_info;
}
/* NOLINTEND(misc-unused-parameters) */
