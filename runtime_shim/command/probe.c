/* The queries, then three trials on one small context. */
#include "command/probe.h"

#include "track/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 1024, BYTES = ITEMS * sizeof(cl_int) };

/* Once `status` is an error, STEP does nothing. */
typedef struct {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_int status;
} Bench;

#define STEP(status, call) ((status) = (status) ? (status) : (call))

static bool has_long_integers(cl_device_id device)
{
    char profile[NAME_SIZE] = "";
    size_t size = 0;
    clGetDeviceInfo(device, CL_DEVICE_PROFILE, sizeof profile - 1, profile, NULL);
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *extensions = allocate(size + 1);
    clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, size, extensions, NULL);
    bool has = !strcmp(profile, "FULL_PROFILE") || strstr(extensions, "cles_khr_int64");
    free(extensions);
    return has;
}

static void query(DeviceFacts *facts, cl_platform_id platform, cl_device_id device)
{
    cl_bool unified = CL_FALSE;
    cl_uint bits = 0;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE - 1, facts->platform, NULL);
    clGetDeviceInfo(device, CL_DEVICE_NAME, NAME_SIZE - 1, facts->name, NULL);
    clGetDeviceInfo(device, CL_DEVICE_VERSION, NAME_SIZE - 1, facts->version, NULL);
    clGetDeviceInfo(device, CL_DRIVER_VERSION, NAME_SIZE - 1, facts->driver, NULL);
    clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL);
    clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
    if (strncmp(facts->version, "OpenCL 1.", strlen("OpenCL 1.")) != 0)
        clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof facts->svm, &facts->svm, NULL);
    facts->alignment = bits / 8;
    facts->unified_memory = unified;
    facts->long_integers = has_long_integers(device);
}

static Bench open_bench(cl_device_id device)
{
    const char *text = "__kernel void add_one(__global int *values) { values[get_global_id(0)] += 1; }";
    Bench bench = {0};
    bench.context = clCreateContext(NULL, 1, &device, NULL, NULL, &bench.status);
    if (!bench.status)
        bench.queue = clCreateCommandQueue(bench.context, device, 0, &bench.status);
    if (!bench.status)
        bench.program = clCreateProgramWithSource(bench.context, 1, &text, NULL, &bench.status);
    if (!STEP(bench.status, clBuildProgram(bench.program, 1, &device, "", NULL, NULL)))
        bench.kernel = clCreateKernel(bench.program, "add_one", &bench.status);
    return bench;
}

static void close_bench(const Bench *bench)
{
    if (bench->kernel)
        clReleaseKernel(bench->kernel);
    if (bench->program)
        clReleaseProgram(bench->program);
    if (bench->queue)
        clReleaseCommandQueue(bench->queue);
    if (bench->context)
        clReleaseContext(bench->context);
}

static cl_int try_origin(cl_mem buffer)
{
    cl_int status;
    cl_buffer_region region = {1, sizeof(cl_int)};
    cl_mem slice = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    if (slice)
        clReleaseMemObject(slice);
    return status;
}

/* Maps the buffer, or else the SVM; then writes each index, or checks that it has grown by one. */
static cl_int visit(const Bench *bench, cl_mem buffer, cl_int *values, cl_map_flags flags)
{
    cl_int status, verdict = CL_SUCCESS;
    if (buffer)
        values = clEnqueueMapBuffer(bench->queue, buffer, CL_TRUE, flags, 0, BYTES, 0, NULL, NULL, &status);
    else
        status = clEnqueueSVMMap(bench->queue, CL_TRUE, flags, values, BYTES, 0, NULL, NULL);
    for (int i = 0; !status && i < ITEMS; i++) {
        if (flags == CL_MAP_WRITE)
            values[i] = i;
        else if (values[i] != i + 1)
            verdict = TRIAL_WRONG_DATA;
    }
    STEP(status, buffer ? clEnqueueUnmapMemObject(bench->queue, buffer, values, 0, NULL, NULL)
                        : clEnqueueSVMUnmap(bench->queue, values, 0, NULL, NULL));
    STEP(status, clFinish(bench->queue));
    return status ? status : verdict;
}

static cl_int round_trip(const Bench *bench, cl_mem buffer, cl_int *shared)
{
    size_t items = ITEMS;
    cl_int status = bench->status;
    STEP(status, visit(bench, buffer, shared, CL_MAP_WRITE));
    STEP(status, buffer ? clSetKernelArg(bench->kernel, 0, sizeof buffer, &buffer)
                        : clSetKernelArgSVMPointer(bench->kernel, 0, shared));
    STEP(status, clEnqueueNDRangeKernel(bench->queue, bench->kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    STEP(status, visit(bench, buffer, shared, CL_MAP_READ));
    return status;
}

static cl_int try_svm(const Bench *bench)
{
    if (bench->status)
        return bench->status;
    cl_int *shared = clSVMAlloc(bench->context, CL_MEM_READ_WRITE, BYTES, 0);
    if (!shared)
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    cl_int status = round_trip(bench, NULL, shared);
    clSVMFree(bench->context, shared);
    return status;
}

DeviceFacts probe_device(cl_platform_id platform, cl_device_id device)
{
    DeviceFacts facts = {0};
    query(&facts, platform, device);
    Bench bench = open_bench(device);
    cl_int status = bench.status;
    cl_mem buffer = bench.context ? clCreateBuffer(bench.context, CL_MEM_READ_WRITE, BYTES, NULL, &status) : NULL;
    facts.misaligned_origin = buffer ? try_origin(buffer) : status;
    facts.map_trip = buffer ? round_trip(&bench, buffer, NULL) : status;
    facts.svm_trip = facts.svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? try_svm(&bench) : TRIAL_NOT_MADE;
    if (buffer)
        clReleaseMemObject(buffer);
    close_bench(&bench);
    return facts;
}
