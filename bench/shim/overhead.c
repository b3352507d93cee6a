/* Times a small launch, after setting its offset and perhaps its buffer, in two ways, in alternate rounds:
 * through the OpenCL symbols, and straight through the driver's own dispatch table.
 *
 *     clmigrate run -- shim-overhead
 *
 * The difference is what the loader and the shim add. Run alone, it shows the loader's share. */
#include "timing.h"

enum { ROUNDS = 201, LAUNCHES = 1000, TILE = 256 };

typedef struct {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem values;
    int settings; /* before each launch: 1 or 2 */
} Work;

static double nanoseconds_per_launch(const cl_icd_dispatch *calls, const Work *work)
{
    size_t items = TILE;
    cl_int status = CL_SUCCESS;
    double start = now();
    for (cl_ulong offset = 0; offset < sizeof(cl_int) * TILE * LAUNCHES; offset += sizeof(cl_int) * TILE) {
        if (work->settings == 2 || offset == 0)
            status |= calls->clSetKernelArg(work->kernel, 0, sizeof(cl_mem), &work->values);
        status |= calls->clSetKernelArg(work->kernel, 1, sizeof offset, &offset);
        status |= calls->clEnqueueNDRangeKernel(work->queue, work->kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    }
    require(status | calls->clFinish(work->queue), "launching");
    return (now() - start) / LAUNCHES;
}

static void measure(const Work *work)
{
    const cl_icd_dispatch symbols = {
        .clSetKernelArg = clSetKernelArg, .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel, .clFinish = clFinish};
    const cl_icd_dispatch *own = *(const cl_icd_dispatch **)work->queue;
    double direct[ROUNDS], seen[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        direct[round] = nanoseconds_per_launch(own, work);
        seen[round] = nanoseconds_per_launch(&symbols, work);
    }
    double bare = median(direct, ROUNDS), whole = median(seen, ROUNDS);
    printf("%d set + launch: driver alone %.0f ns, through the symbols %.0f ns: %+.0f ns, %.3f times\n", work->settings,
           bare, whole, whole - bare, whole / bare);
}

int main(void)
{
    const char *text = "__kernel void tile(__global int *values_raw, const ulong values_offset)"
                       "{ ((__global int *)((__global char *)values_raw + values_offset))[get_global_id(0)] = 1; }";
    cl_device_id device = first_device();
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    require(status, "creating a context");
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    Work work = {clCreateCommandQueue(context, device, 0, NULL), clCreateKernel(program, "tile", NULL),
                 clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof(cl_int) * TILE * LAUNCHES, NULL, &status), 1};
    require(status, "creating a buffer");
    for (; work.settings <= 2; work.settings++)
        measure(&work);
    clReleaseMemObject(work.values);
    clReleaseKernel(work.kernel);
    clReleaseCommandQueue(work.queue);
    clReleaseProgram(program);
    clReleaseContext(context);
    return EXIT_SUCCESS;
}
