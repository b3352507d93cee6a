/* What every composed host shares. Its programs work on a window of two buffers, which starts at `first`. The data
 * moves with the window, so the digest that each prints must be the same for every start. From FAR on, some regions lie
 * past the end of their parents, and what counts is the error and the whole of the buffers. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 2048, WINDOW = 1024, TILE = 64, FAR = WORDS - 6 * TILE, WORD = sizeof(cl_uint) };

struct scene {
    cl_context context;
    cl_command_queue queue;
    cl_kernel step_up, blend;
    cl_mem left, right;
};

struct program {
    int seed;
    int checks_creations; /* without that, a launch on a region that does not fit is a crash */
};

static jmp_buf escape;
static cl_int failure;

__attribute__((noreturn)) static void fail(cl_int status)
{
    failure = status;
    longjmp(escape, 1);
}

#define CHECK(call)                \
    do {                           \
        cl_int checked = (call);   \
        if (checked != CL_SUCCESS) \
            fail(checked);         \
    } while (0)

static cl_ulong digest;

static void take_in(const cl_uint *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        digest = digest * 1099511628211U + words[i];
}

static const struct program *programs(void); /* ends with seed 0 */
static cl_int run_steps(struct scene *scene, int seed, size_t first);

static void set_up(struct scene *scene)
{
    static char text[1 << 16];
    const char *source = text;
    FILE *file = fopen("kernels.cl", "rb");
    if (!file)
        exit(2);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);

    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    scene->context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    scene->queue = clCreateCommandQueue(scene->context, device, 0, NULL);
    cl_program program = clCreateProgramWithSource(scene->context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    scene->step_up = clCreateKernel(program, "step_up", NULL);
    scene->blend = clCreateKernel(program, "blend", NULL);
    scene->left = clCreateBuffer(scene->context, CL_MEM_READ_WRITE, WORDS * WORD, NULL, NULL);
    scene->right = clCreateBuffer(scene->context, CL_MEM_READ_WRITE, WORDS * WORD, NULL, NULL);
}

static void load(cl_command_queue queue, cl_mem buffer, size_t first, cl_uint seed)
{
    static cl_uint words[WORDS];
    for (size_t i = 0; i < WORDS; i++)
        words[i] = (cl_uint)(i - first) * 2654435761U + seed;
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
}

static void unload(cl_command_queue queue, cl_mem buffer, size_t first)
{
    static cl_uint words[WORDS];
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL));
    take_in(first < FAR ? words + first : words, first < FAR ? WINDOW : WORDS);
}

static void run_program(struct scene *scene, int seed, size_t first)
{
    digest = 0;
    failure = CL_SUCCESS;
    load(scene->queue, scene->left, first, 1);
    load(scene->queue, scene->right, first, 2);
    if (!setjmp(escape))
        CHECK(run_steps(scene, seed, first));
    unload(scene->queue, scene->left, first);
    unload(scene->queue, scene->right, first);
    printf("%d %zu %d %llx\n", seed, first, failure, (unsigned long long)digest);
    fflush(stdout);
}

/* The kernels serve all programs and starts, so an offset that one leaves behind shows in the next. */
int main(int argc, char **argv)
{
    static struct scene scene;
    if (setjmp(escape))
        return 2;
    set_up(&scene);
    for (int i = 1; i < argc; i++) {
        size_t first = strtoul(argv[i], NULL, 10);
        for (const struct program *program = programs(); program->seed; program++)
            if (first < FAR || program->checks_creations)
                run_program(&scene, program->seed, first);
    }
    return 0;
}
