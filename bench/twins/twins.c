/* What a twin adds to clSetKernelArg, with a table of 100 kernels whose names share a long prefix.
 * Each figure is the median of several runs, in nanoseconds per call. */
#include <CL/cl.h>
#include <time.h>

#include "clmigrate_view.h"

enum { KERNELS = 100, CALLS = 500000, RUNS = 11 };
enum way { PLAIN, BY_HAND, TWIN, WAYS };

static cl_kernel kernels[KERNELS];
static cl_mem parent, view;

static void require(cl_int status)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", status);
        exit(1);
    }
}

static void create_kernels(cl_context context)
{
    static char text[KERNELS * 100];
    const char *start = text;
    size_t used = 0;
    cl_int status;
    for (int i = 0; i < KERNELS; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "kernel void %s(global int *raw, ulong offset) {}\n",
                                 clm_kernels[i].name);
    cl_program program = clCreateProgramWithSource(context, 1, &start, NULL, &status);
    require(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    require(clCreateKernelsInProgram(program, KERNELS, kernels, NULL));
    require(clReleaseProgram(program));
}

static double time_calls(enum way way)
{
    const cl_ulong offset = 4;
    struct timespec start, end;
    cl_int status = CL_SUCCESS;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    for (int i = 0; i < CALLS; i++) {
        cl_kernel kernel = kernels[i % KERNELS];
        status |= way == TWIN ? clmSetKernelArg(kernel, 0, sizeof view, &view)
                              : clSetKernelArg(kernel, 0, sizeof parent, &parent);
        if (way == BY_HAND)
            status |= clSetKernelArg(kernel, 1, sizeof offset, &offset);
    }
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    require(status);
    return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) / CALLS;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    cl_buffer_region region = {4, 4};
    char name[256];
    require(clGetPlatformIDs(1, &platform, NULL));
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    require(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    create_kernels(context);
    parent = clCreateBuffer(context, 0, 64, NULL, NULL);
    view = clmCreateView(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);

    double times[WAYS][RUNS];
    for (int run = 0; run < RUNS; run++)
        for (enum way way = PLAIN; way < WAYS; way++)
            times[way][run] = time_calls(way);
    for (enum way way = PLAIN; way < WAYS; way++)
        qsort(times[way], RUNS, sizeof(double), ascending);
    printf("%s\nbuffer alone      %6.1f\nbuffer and offset %6.1f\nclmSetKernelArg   %6.1f\n", name,
           times[PLAIN][RUNS / 2], times[BY_HAND][RUNS / 2], times[TWIN][RUNS / 2]);
    return 0;
}
