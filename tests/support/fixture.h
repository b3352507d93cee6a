/* What the tests of the support header share: a device, some kernels, and a parent of known bytes.
 * Include it after the OpenCL headers. It is C99 and C++11, like the header under test. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(got, want) expect_equal((long long)(got), (long long)(want), #got, __FILE__, __LINE__)
#define OK(call) EXPECT(call, CL_SUCCESS)

/* ALIGNED is an origin that every device accepts for a real sub-buffer. */
enum { WORDS = 2048, BYTES = WORDS * 4, ALIGNED = 1024 };

struct fixture {
    cl_context context;
    cl_command_queue queue;
    cl_program program;
};

static inline void expect_equal(long long got, long long want, const char *what, const char *file, int line)
{
    if (got != want) {
        fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, what, got, want);
        exit(1);
    }
}

static inline struct fixture open_fixture(cl_uint device_count)
{
    const char *text = "#define AT(raw, offset) ((__global uint *)((__global char *)raw + offset))[get_global_id(0)]\n"
                       "__kernel void add(__global uint *raw, ulong n, ulong offset) { AT(raw, offset) += n; }\n"
                       "__kernel void look_up(__global uint *raw, __constant uint *table, ulong offset)\n"
                       "{ AT(raw, offset) = table[get_global_id(0)]; }\n"
                       "__kernel void old(__global uint *words) { words[get_global_id(0)] = 7; }\n"
                       "__kernel void unseen(__global uint *words) { words[get_global_id(0)] += 2; }\n";
    struct fixture made;
    cl_platform_id platform;
    cl_device_id devices[2];
    cl_int status;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, device_count, devices, NULL));
    made.context = clCreateContext(NULL, device_count, devices, NULL, NULL, &status);
    OK(status);
    made.queue = clCreateCommandQueue(made.context, devices[0], 0, &status);
    OK(status);
    made.program = clCreateProgramWithSource(made.context, 1, &text, NULL, &status);
    OK(clBuildProgram(made.program, 0, NULL, "", NULL, NULL));
    return made;
}

static inline void close_fixture(const struct fixture *fixture)
{
    OK(clFinish(fixture->queue));
    OK(clReleaseProgram(fixture->program));
    OK(clReleaseCommandQueue(fixture->queue));
    OK(clReleaseContext(fixture->context));
}

/* A buffer whose word i holds i. */
static inline cl_mem counting_buffer(const struct fixture *fixture, cl_mem_flags flags)
{
    cl_uint words[WORDS];
    cl_int status;
    for (cl_uint i = 0; i < WORDS; i++)
        words[i] = i;
    cl_mem buffer = clCreateBuffer(fixture->context, flags | CL_MEM_COPY_HOST_PTR, BYTES, words, &status);
    OK(status);
    return buffer;
}

static inline cl_uint word_at(const struct fixture *fixture, cl_mem buffer, size_t index)
{
    cl_uint word = 0;
    OK(clEnqueueReadBuffer(fixture->queue, buffer, CL_TRUE, index * sizeof word, sizeof word, &word, 0, NULL, NULL));
    return word;
}

static inline void launch(const struct fixture *fixture, cl_kernel kernel, size_t items)
{
    OK(clEnqueueNDRangeKernel(fixture->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

#endif
