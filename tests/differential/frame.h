/* What every composed program shares. Its steps work on a window of two buffers, which starts at `first`. The data
 * moves with the window, so the digest that the program prints must be the same for every start. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 2048, WINDOW = 1024, TILE = 64, WORD = sizeof(cl_uint) };

struct scene {
    cl_context context;
    cl_command_queue queue;
    cl_kernel step_up, blend;
    cl_mem left, right;
};

#define CHECK(call)                                                  \
    do {                                                             \
        cl_int checked = (call);                                     \
        if (checked != CL_SUCCESS) {                                 \
            printf("line %d: OpenCL error %d\n", __LINE__, checked); \
            exit(1);                                                 \
        }                                                            \
    } while (0)

static cl_ulong digest;

static void take_in(const cl_uint *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        digest = digest * 1099511628211U + words[i];
}

static cl_int run_steps(struct scene *scene, size_t first);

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
    static cl_uint words[WINDOW];
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, first * WORD, sizeof words, words, 0, NULL, NULL));
    take_in(words, WINDOW);
}

/* The kernels serve all starts, so an offset that one leaves behind shows in the next. */
int main(int argc, char **argv)
{
    struct scene scene;
    set_up(&scene);
    for (int i = 1; i < argc; i++) {
        size_t first = strtoul(argv[i], NULL, 10);
        digest = 0;
        load(scene.queue, scene.left, first, 1);
        load(scene.queue, scene.right, first, 2);
        CHECK(run_steps(&scene, first));
        unload(scene.queue, scene.left, first);
        unload(scene.queue, scene.right, first);
        printf("%llx\n", (unsigned long long)digest);
    }
    return 0;
}
