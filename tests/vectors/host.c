/* Runs generated kernels on slices, with real sub-buffers until clmigrate has been run on it.
 *
 * Each line of launches.txt gives a kernel's name, the number of work-items, the origins of its two slices, their size,
 * and the size of their parents. The parents' bytes come from input.bin; the first parent's go to output.bin. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef OPTIONS
#define OPTIONS ""
#endif

enum { MOST_BYTES = 1 << 20 };

struct launch {
    const char *name;
    size_t items, origins[2], size, parent_size;
};

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s: error %d\n", what, status);
        exit(1);
    }
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    check(file ? CL_SUCCESS : CL_INVALID_VALUE, path);
    return file;
}

static cl_program build(cl_context context, cl_device_id device)
{
    static char text[MOST_BYTES], log[MOST_BYTES];
    FILE *file = open_file("kernels.cl", "rb");
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);

    cl_int status;
    const char *source = text;
    cl_program program = clCreateProgramWithSource(context, 1, &source, &length, &status);
    check(status, "program");
    status = clBuildProgram(program, 0, NULL, OPTIONS, NULL, NULL);
    if (status != CL_SUCCESS && !clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL))
        fputs(log, stderr);
    check(status, "build");
    return program;
}

static size_t next_number(void)
{
    const char *word = strtok(NULL, " ");
    return word ? strtoul(word, NULL, 10) : 0;
}

static struct launch parse_launch(char *line)
{
    struct launch launch;
    launch.name = strtok(line, " ");
    launch.items = next_number();
    launch.origins[0] = next_number();
    launch.origins[1] = next_number();
    launch.size = next_number();
    launch.parent_size = next_number();
    return launch;
}

static void run(cl_context context, cl_command_queue queue, cl_program program, struct launch launch, FILE *files[2])
{
    static unsigned char bytes[MOST_BYTES];
    cl_int status;
    cl_mem parents[2], slices[2];
    cl_kernel kernel = clCreateKernel(program, launch.name, &status);
    check(status, launch.name);
    for (cl_uint i = 0; i < 2; i++) {
        check(fread(bytes, launch.parent_size, 1, files[0]) == 1 ? CL_SUCCESS : CL_INVALID_VALUE, "input.bin");
        parents[i] = clCreateBuffer(context, CL_MEM_READ_WRITE, launch.parent_size, NULL, &status);
        check(status, "buffer");
        check(clEnqueueWriteBuffer(queue, parents[i], CL_TRUE, 0, launch.parent_size, bytes, 0, NULL, NULL), "write");
        cl_buffer_region region = {launch.origins[i], launch.size};
        slices[i] = clCreateSubBuffer(parents[i], CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        check(status, "slice");
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &slices[i]), launch.name);
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &launch.items, &launch.items, 0, NULL, NULL), launch.name);
    check(clEnqueueReadBuffer(queue, parents[0], CL_TRUE, 0, launch.parent_size, bytes, 0, NULL, NULL), launch.name);
    fwrite(bytes, launch.parent_size, 1, files[1]);
    fflush(files[1]);
    for (cl_uint i = 0; i < 2; i++) {
        clReleaseMemObject(slices[i]);
        clReleaseMemObject(parents[i]);
    }
    clReleaseKernel(kernel);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    char line[256];
    check(clGetPlatformIDs(1, &platform, NULL), "platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "device");
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof line, line, NULL), "device name");
    puts(line);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "queue");
    cl_program program = build(context, device);

    FILE *launches = open_file("launches.txt", "r");
    FILE *files[2] = {open_file("input.bin", "rb"), open_file("output.bin", "wb")};
    while (fgets(line, sizeof line, launches))
        run(context, queue, program, parse_launch(line), files);
    fclose(files[1]);
    fclose(files[0]);
    fclose(launches);
    return 0;
}
