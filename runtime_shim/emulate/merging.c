#include "emulate/merging.h"

enum { BYTES_PER_ITEM = 16 };

/* Neighbouring work-items take neighbouring words, and each loads all of its words before it stores. A merge stores
 * single bytes, since the next one may be another command's. Sizes come as pairs of 32 bits, since 64-bit integers are
 * optional. */
static const char *text =
    "#define JOINED(halves) ((size_t)halves.y << 16 << 16 | halves.x)\n"
    "#define EACH_WORD for (size_t i = 0; i < 4; i++)\n"
    "#define WORD ((4 * get_group_id(0) + i) * get_local_size(0) + get_local_id(0))\n"
    "__kernel void clmigrate_fork(__global const uchar *parent, uint2 origin, uint2 size,\n"
    "                             __global uchar4 *before, __global uchar4 *after)\n"
    "{\n"
    "    size_t end = JOINED(size);\n"
    "    uchar4 words[4];\n"
    "    parent += JOINED(origin);\n"
    "    EACH_WORD words[i] = WORD < end / 4 ? vload4(WORD, parent) : (uchar4)0;\n"
    "    EACH_WORD if (WORD < end / 4) {\n"
    "        before[WORD] = words[i];\n"
    "        after[WORD] = words[i];\n"
    "    }\n"
    "    for (size_t rest = end - end % 4; rest < end && get_global_id(0) == 0; rest++)\n"
    "        ((__global uchar *)before)[rest] = ((__global uchar *)after)[rest] = parent[rest];\n"
    "}\n"
    "#define STORE(lane, at) if (now[i].lane != old[i].lane && at < end) parent[at] = now[i].lane;\n"
    "__kernel void clmigrate_merge(__global uchar *parent, uint2 origin, uint2 size,\n"
    "                              __global const uchar4 *before, __global const uchar4 *after)\n"
    "{\n"
    "    size_t end = JOINED(size);\n"
    "    uchar4 old[4], now[4];\n"
    "    parent += JOINED(origin);\n"
    "    EACH_WORD {\n"
    "        old[i] = 4 * WORD < end ? before[WORD] : (uchar4)0;\n"
    "        now[i] = 4 * WORD < end ? after[WORD] : (uchar4)0;\n"
    "    }\n"
    "    EACH_WORD {\n"
    "        STORE(x, 4 * WORD) STORE(y, 4 * WORD + 1) STORE(z, 4 * WORD + 2) STORE(w, 4 * WORD + 3)\n"
    "    }\n"
    "}\n";

cl_int merge_prepare(DeviceSet *devices)
{
    if (devices->merge)
        return CL_SUCCESS;
    cl_program program = below.clCreateProgramWithSource(devices->object.handle, 1, &text, NULL, NULL);
    if (program && below.clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS) {
        devices->fork = devices->fork ? devices->fork : below.clCreateKernel(program, "clmigrate_fork", NULL);
        devices->merge = devices->fork ? below.clCreateKernel(program, "clmigrate_merge", NULL) : NULL;
    }
    if (program)
        below.clReleaseProgram(program);
    if (!devices->merge)
        return refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET,
                      "its writes must be merged into the parent by a kernel, which the driver cannot compile");
    device_set_fit_group(devices, devices->fork);
    device_set_fit_group(devices, devices->merge);
    return CL_SUCCESS;
}

static cl_uint2 halves_of(uint64_t number)
{
    return (cl_uint2){{(cl_uint)number, (cl_uint)(number >> 32)}};
}

cl_int merge_enqueue(const Job *job, cl_kernel kernel, const Merge *merge, cl_event *event)
{
    const cl_uint2 origin = halves_of(merge->range.start), size = halves_of(range_size(merge->range));
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {{sizeof(cl_mem), &merge->parent},
                     {sizeof origin, &origin},
                     {sizeof size, &size},
                     {sizeof(cl_mem), &merge->before},
                     {sizeof(cl_mem), &merge->after}};
    for (cl_uint i = 0; i < sizeof arguments / sizeof *arguments; i++) {
        cl_int status = below.clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
        if (status != CL_SUCCESS)
            return status;
    }
    size_t group = job->stream->devices->group;
    size_t items = ((range_size(merge->range) - 1) / (group * BYTES_PER_ITEM) + 1) * group;
    return below.clEnqueueNDRangeKernel(job->queue, kernel, 1, NULL, &items, &group, job->waits.count,
                                        job->waits.events, event);
}
