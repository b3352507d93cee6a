/* A context's limits, folded over its devices, then the merge kernel. */
#include "emulate/device_set.h"

#include "emulate/streams.h"
#include "track/state.h"

#include <stdlib.h>

enum { LARGEST_GROUP = 64 };

/* Single bytes are stored, since a neighbouring one may be another command's. Sizes come as pairs of 32 bits,
 * since 64-bit integers are optional. */
static const char *merge_text =
    "size_t joined(uint2 halves) { return (size_t)halves.y << 16 << 16 | halves.x; }\n"
    "__kernel void clmigrate_merge(__global uchar *parent, uint2 origin, uint2 size,\n"
    "                              __global const uint4 *before, __global const uint4 *after)\n"
    "{\n"
    "    size_t item = get_global_id(0), first = 16 * item, end = joined(size);\n"
    "    if (first >= end || all(before[item] == after[item]))\n"
    "        return;\n"
    "    for (size_t at = first; at < first + 16 && at < end; at++) {\n"
    "        uchar byte = ((__global const uchar *)after)[at];\n"
    "        if (byte != ((__global const uchar *)before)[at])\n"
    "            parent[joined(origin) + at] = byte;\n"
    "    }\n"
    "}\n";

static void device_set_released(Object *object)
{
    DeviceSet *devices = (DeviceSet *)object;
    claims_clear(&devices->draining);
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

/* One size for all launches, since a CPU driver compiles the kernel again for each. */
static size_t common_group(const DeviceSet *devices)
{
    size_t count, least = LARGEST_GROUP;
    cl_device_id *list = list_of(devices, &count);
    for (size_t i = 0; i < count; i++) {
        size_t largest = 1;
        below.clGetKernelWorkGroupInfo(devices->merge, list[i], CL_KERNEL_WORK_GROUP_SIZE, sizeof largest, &largest,
                                       NULL);
        least = largest < least ? largest : least;
    }
    free(list);
    return least;
}

cl_int merge_prepare(DeviceSet *devices)
{
    if (devices->merge)
        return CL_SUCCESS;
    cl_program program = below.clCreateProgramWithSource(devices->object.handle, 1, &merge_text, NULL, NULL);
    if (program && below.clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS)
        devices->merge = below.clCreateKernel(program, "clmigrate_merge", NULL);
    if (program)
        below.clReleaseProgram(program);
    if (!devices->merge)
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET,
                      "its writes must be merged into the parent by a kernel, which the driver cannot compile");
    devices->merge_group = common_group(devices);
    return CL_SUCCESS;
}

static cl_uint2 halves_of(uint64_t number)
{
    return (cl_uint2){{(cl_uint)number, (cl_uint)(number >> 32)}};
}

cl_int merge_enqueue(const DeviceSet *devices, cl_command_queue queue, cl_mem parent, Range range, cl_mem before,
                     cl_mem after, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    const cl_uint2 origin = halves_of(range.start), size = halves_of(range_size(range));
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {{sizeof parent, &parent},
                     {sizeof origin, &origin},
                     {sizeof size, &size},
                     {sizeof before, &before},
                     {sizeof after, &after}};
    for (cl_uint i = 0; i < sizeof arguments / sizeof *arguments; i++) {
        cl_int status = below.clSetKernelArg(devices->merge, i, arguments[i].size, arguments[i].value);
        if (status != CL_SUCCESS)
            return status;
    }
    size_t group = devices->merge_group, items = ((range_size(range) - 1) / (MERGE_GRAIN * group) + 1) * group;
    return below.clEnqueueNDRangeKernel(queue, devices->merge, 1, NULL, &items, &group, waits, wait_list, event);
}
