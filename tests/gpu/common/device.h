/* Set-up shared by the programs of tests/gpu. It is copied beside each one, and compiles as C and as C++. */
#ifndef DEVICE_H
#define DEVICE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                   \
    do {                                                                              \
        cl_int checked = (call);                                                      \
        if (checked != CL_SUCCESS) {                                                  \
            fprintf(stderr, "%s:%d: OpenCL error %d\n", __FILE__, __LINE__, checked); \
            exit(1);                                                                  \
        }                                                                             \
    } while (0)

/* The first device of the first platform. The harness shows its name. */
static inline cl_device_id first_device(void)
{
    cl_platform_id platform;
    cl_device_id device;
    char name[256];
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    printf("device: %s\n", name);
    return device;
}

/* The element at which the program's region starts. */
static inline size_t start_element(int argc, char **argv)
{
    return argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
}

static inline cl_program build_text(cl_context context, const char *text, const char *options)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, &status);
    CHECK(status);
    status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, first_device(), CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    CHECK(status);
    return program;
}

static inline cl_program build_file(cl_context context, const char *path, const char *options)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    size_t size = fread(text, 1, sizeof text - 1, file);
    fclose(file);
    text[size] = '\0';
    return build_text(context, text, options);
}

/* A buffer that is on the device already. Until it is, a GPU may hand a kernel an aligned copy of a misaligned region.
 */
static inline cl_mem resident_buffer(cl_context context, cl_command_queue queue, const void *bytes, size_t size)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
    CHECK(status);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
    CHECK(clEnqueueMigrateMemObjects(queue, 1, &buffer, 0, 0, NULL, NULL));
    CHECK(clFinish(queue));
    return buffer;
}

/* The exit status. Compare the whole parent, so that a write outside the region shows too. */
static inline int verdict(const void *got, const void *wanted, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        if (((const unsigned char *)got)[at] != ((const unsigned char *)wanted)[at]) {
            printf("FAIL: byte %zu of %zu differs\n", at, size);
            return 1;
        }
    }
    puts("PASS");
    return 0;
}

#endif
