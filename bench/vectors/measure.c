/* Times the kernels of one element type, as written and as migrated.
 *
 *     measure MIB ROUNDS ELEMENT_BYTES ORIGINAL.cl MIGRATED.cl...
 *
 * Prints the device's name, then one row for each file, kernel and byte offset, ending in GB/s. A kernel's name ends in
 * its vector width. The files take turns, in another order each round, so that neither a drifting clock nor the caches
 * favour one. With MIB 0 it only builds the files, which fills the driver's cache. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FILES = 16, MAX_ROUNDS = 1000, GROUP = 256, MARGIN = 1 << 20, MAX_SOURCE = 1 << 20, ORIGINAL_ARGUMENTS = 2 };

typedef struct {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem in, out;
    size_t bytes, element;
    int files, rounds;
    char **paths;
    cl_program programs[MAX_FILES];
} Bench;

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "measure: %s: error %d\n", what, status);
        exit(1);
    }
}

static void open_device(Bench *bench)
{
    cl_platform_id platform;
    cl_int status;
    char name[256];
    check(clGetPlatformIDs(1, &platform, NULL), "platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &bench->device, NULL), "device");
    check(clGetDeviceInfo(bench->device, CL_DEVICE_NAME, sizeof name, name, NULL), "device name");
    puts(name);
    bench->context = clCreateContext(NULL, 1, &bench->device, NULL, NULL, &status);
    check(status, "context");
    bench->queue = clCreateCommandQueue(bench->context, bench->device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "queue");
}

static cl_program build(const Bench *bench, const char *path)
{
    static char text[MAX_SOURCE];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);

    cl_int status;
    const char *source = text;
    cl_program program = clCreateProgramWithSource(bench->context, 1, &source, &length, &status);
    check(status, path);
    status = clBuildProgram(program, 0, NULL, "", NULL, NULL);
    if (status != CL_SUCCESS) {
        clGetProgramBuildInfo(program, bench->device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        fputs(text, stderr);
    }
    check(status, path);
    return program;
}

/* The margin holds the offset and the stencil's neighbours. */
static cl_mem filled_buffer(const Bench *bench)
{
    cl_int status;
    const cl_uint pattern = 0x3f810203;
    size_t size = bench->bytes + MARGIN;
    cl_mem buffer = clCreateBuffer(bench->context, CL_MEM_READ_WRITE, size, NULL, &status);
    check(status, "buffer");
    check(clEnqueueFillBuffer(bench->queue, buffer, &pattern, sizeof pattern, 0, size, 0, NULL, NULL), "fill");
    return buffer;
}

static size_t vector_bytes(const Bench *bench, const char *kernel_name)
{
    const char *digits = kernel_name + strlen(kernel_name);
    while (digits > kernel_name && isdigit((unsigned char)digits[-1]))
        digits--;
    size_t width = strtoul(digits, NULL, 10);
    return bench->element * (width == 0 ? 1 : width == 3 ? 4 : width);
}

/* The original has no offset parameters, so it runs at offset 0 whatever is asked. */
static cl_kernel prepare(const Bench *bench, int file, const char *name, cl_ulong offset)
{
    cl_int status;
    cl_kernel kernel = clCreateKernel(bench->programs[file], name, &status);
    check(status, name);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &bench->in), name);
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &bench->out), name);
    for (cl_uint slot = 0; file > 0 && slot < ORIGINAL_ARGUMENTS; slot++)
        check(clSetKernelArg(kernel, ORIGINAL_ARGUMENTS + slot, sizeof offset, &offset), name);
    return kernel;
}

static double launch_nanoseconds(const Bench *bench, cl_kernel kernel, size_t items)
{
    const size_t group = GROUP;
    cl_event event;
    cl_ulong start, end;
    check(clEnqueueNDRangeKernel(bench->queue, kernel, 1, NULL, &items, &group, 0, NULL, &event), "launch");
    check(clWaitForEvents(1, &event), "wait");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL), "start time");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL), "end time");
    clReleaseEvent(event);
    return (double)(end - start);
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void compare_files(const Bench *bench, const char *name, unsigned offset)
{
    const int files = bench->files, rounds = bench->rounds;
    const size_t items = bench->bytes / vector_bytes(bench, name);
    cl_kernel kernels[MAX_FILES];
    static double times[MAX_FILES][MAX_ROUNDS];
    for (int file = 0; file < files; file++)
        kernels[file] = prepare(bench, file, name, offset);
    for (int round = 0; round < rounds; round++) {
        for (int turn = 0; turn < files; turn++) {
            const int file = (round / 2 + (round % 2 ? files - 1 - turn : turn)) % files;
            times[file][round] = launch_nanoseconds(bench, kernels[file], items);
        }
    }
    for (int file = 0; file < files; file++) {
        qsort(times[file], (size_t)rounds, sizeof(double), by_value);
        double bandwidth = 2.0 * (double)bench->bytes / times[file][rounds / 2];
        printf("%s\t%s\t%u\t%.2f\n", bench->paths[file], name, offset, bandwidth);
        clReleaseKernel(kernels[file]);
    }
}

static void compare_kernels(const Bench *bench)
{
    static const unsigned offsets[] = {0, 1, 2, 3, 4, 8, 12};
    static char names[1 << 14];
    check(clGetProgramInfo(bench->programs[0], CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL), "kernel names");
    for (char *name = strtok(names, ";"); name; name = strtok(NULL, ";"))
        for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++)
            if (offsets[i] % bench->element == 0 && offsets[i] < vector_bytes(bench, name))
                compare_files(bench, name, offsets[i]);
}

int main(int argc, char **argv)
{
    static Bench bench;
    enum { FIRST_FILE = 4 };
    bench.files = argc - FIRST_FILE;
    if (bench.files > 0) {
        bench.bytes = strtoul(argv[1], NULL, 10) << 20;
        bench.rounds = (int)strtol(argv[2], NULL, 10);
        bench.element = strtoul(argv[3], NULL, 10);
        bench.paths = argv + FIRST_FILE;
    }
    if (bench.files > MAX_FILES || bench.rounds < 1 || bench.rounds > MAX_ROUNDS || bench.element == 0) {
        fputs("usage: measure MIB ROUNDS ELEMENT_BYTES ORIGINAL.cl MIGRATED.cl...\n", stderr);
        return 2;
    }
    open_device(&bench);
    for (int file = 0; file < bench.files; file++)
        bench.programs[file] = build(&bench, bench.paths[file]);
    if (bench.bytes == 0)
        return 0;
    bench.in = filled_buffer(&bench);
    bench.out = filled_buffer(&bench);
    compare_kernels(&bench);
    return 0;
}
