/* Sets up the rig, runs one scenario, and releases everything. */
#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SCENARIOS = 128, EXIT_CHECK = 3 };

static const char *text =
    "#define REBASE(type) __global type *values = (__global type *)((__global char *)values_raw + values_offset)\n"
    "__kernel void tile(__global int *values_raw, const ulong values_offset) { REBASE(int); values[get_global_id(0)] "
    "+= 1; }\n"
    "__kernel void plain(__global int *values) { values[get_global_id(0)] += 1; }\n"
    "__kernel void renamed(__global int *a, ulong b) { a[b / 4 + get_global_id(0)] += 1; }\n"
    "__kernel void look(__global const int *values) {}\n"
    "__kernel void store(__global int *values, int value) { values[get_global_id(0)] = value; }\n"
    "__kernel void scale(__global float *values, float factor) { values[get_global_id(0)] = factor * get_global_id(0); "
    "}\n";

static struct {
    const char *name;
    void (*run)(Rig *);
} scenarios[MOST_SCENARIOS];
static int scenario_count;

/* The drivers leak, and some scenarios do on purpose. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "detect_leaks=0:handle_segv=0:handle_abort=0";
}

void scenario_add(const char *name, void (*run)(Rig *))
{
    scenarios[scenario_count].name = name;
    scenarios[scenario_count++].run = run;
}

void check_status(cl_int status, const char *file, int line)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s:%d: status %d\n", file, line, status);
    _Exit(EXIT_CHECK);
}

cl_kernel kernel_named(const Rig *rig, const char *name)
{
    cl_kernel kernel = clCreateKernel(rig->program, name, NULL);
    EXPECT(kernel);
    return kernel;
}

cl_mem new_buffer(const Rig *rig, cl_mem_flags flags, void *host)
{
    cl_mem buffer = clCreateBuffer(rig->context, flags | (host ? CL_MEM_COPY_HOST_PTR : 0), BYTES, host, NULL);
    EXPECT(buffer);
    return buffer;
}

cl_mem new_slice(cl_mem parent, size_t origin)
{
    cl_int status;
    cl_buffer_region region = {origin, TILE_BYTES};
    cl_mem slice = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    CHECK(status);
    return slice;
}

cl_int *map_tile(cl_command_queue queue, cl_mem buffer, cl_map_flags flags)
{
    cl_int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, TILE_BYTES, 0, NULL, NULL, NULL);
    EXPECT(mapped);
    return mapped;
}

cl_command_queue unordered_queue(const Rig *rig)
{
    cl_command_queue queue =
        clCreateCommandQueue(rig->context, rig->device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    EXPECT(queue);
    return queue;
}

static void open_rig(Rig *rig)
{
    cl_platform_id platform;
    cl_int indices[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        indices[i] = i;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &rig->device, NULL));
    rig->context = clCreateContext(NULL, 1, &rig->device, NULL, NULL, NULL);
    rig->queue = clCreateCommandQueue(rig->context, rig->device, 0, NULL);
    rig->other = clCreateCommandQueue(rig->context, rig->device, 0, NULL);
    rig->program = clCreateProgramWithSource(rig->context, 1, &text, NULL, NULL);
    CHECK(clBuildProgram(rig->program, 1, &rig->device, "-DUNUSED=1", NULL, NULL));
    rig->tile = kernel_named(rig, "tile");
    rig->plain = kernel_named(rig, "plain");
    rig->values = new_buffer(rig, CL_MEM_READ_WRITE, indices);
}

static void close_rig(const Rig *rig)
{
    clFinish(rig->queue);
    clFinish(rig->other);
    clReleaseMemObject(rig->values);
    clReleaseKernel(rig->tile);
    clReleaseKernel(rig->plain);
    clReleaseProgram(rig->program);
    clReleaseCommandQueue(rig->queue);
    clReleaseCommandQueue(rig->other);
    clReleaseContext(rig->context);
}

int main(int argc, char **argv)
{
    for (int i = 0; argc == 3 && i < scenario_count; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0)
            continue;
        Rig rig = {.faulty = !strcmp(argv[2], "faulty"), .variant = argv[2]};
        open_rig(&rig);
        scenarios[i].run(&rig);
        close_rig(&rig);
        return EXIT_SUCCESS;
    }
    fputs("usage: shim-scenarios NAME faulty|fixed|VARIANT\n", stderr);
    return EXIT_FAILURE;
}
