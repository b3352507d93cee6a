/* Times the emulation against the ways to do without it, in alternate rounds of one process:
 *
 *     OPENCL_LAYERS=.../libclmigrate-emulate.so shim-emulation
 *
 * The emulated side goes through the OpenCL symbols, and the other straight through the driver's dispatch table.
 * Each unit of work ends with a launch that writes the parent, so the slice is copied in and out every time. */
#include "timing.h"

#include <stdbool.h>

enum { ROUNDS = 201, CHAIN = 10, ORIGIN = sizeof(cl_float), GROUP = 256 };

typedef struct {
    cl_command_queue queue;
    cl_kernel plain, shifted, poke;
    cl_mem parent, slice, scratch;
    size_t items;
    int launches; /* on the slice, in one unit */
} Work;

typedef void Unit(const cl_icd_dispatch *calls, const Work *work);

static void launch(const cl_icd_dispatch *calls, const Work *work, cl_kernel kernel, cl_mem buffer, size_t items)
{
    require(calls->clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "setting an argument");
    require(calls->clEnqueueNDRangeKernel(work->queue, kernel, 1, NULL, &items, &(size_t){GROUP}, 0, NULL, NULL),
            "launching");
}

static void on_slice(const cl_icd_dispatch *calls, const Work *work)
{
    for (int i = 0; i < work->launches; i++)
        launch(calls, work, work->plain, work->slice, work->items);
    launch(calls, work, work->poke, work->parent, GROUP);
}

static void by_hand(const cl_icd_dispatch *calls, const Work *work)
{
    size_t size = work->items * sizeof(cl_float);
    require(calls->clEnqueueCopyBuffer(work->queue, work->parent, work->scratch, ORIGIN, 0, size, 0, NULL, NULL),
            "copying");
    for (int i = 0; i < work->launches; i++)
        launch(calls, work, work->plain, work->scratch, work->items);
    require(calls->clEnqueueCopyBuffer(work->queue, work->scratch, work->parent, 0, ORIGIN, size, 0, NULL, NULL),
            "copying");
    launch(calls, work, work->poke, work->parent, GROUP);
}

static void by_offset(const cl_icd_dispatch *calls, const Work *work)
{
    for (int i = 0; i < work->launches; i++) {
        require(calls->clSetKernelArg(work->shifted, 1, sizeof(cl_ulong), &(cl_ulong){ORIGIN}), "setting an offset");
        launch(calls, work, work->shifted, work->parent, work->items);
    }
    launch(calls, work, work->poke, work->parent, GROUP);
}

static void on_new_aligned_slice(const cl_icd_dispatch *calls, const Work *work)
{
    const cl_buffer_region region = {0, work->items * sizeof(cl_float)};
    cl_mem slice = calls->clCreateSubBuffer(work->parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    launch(calls, work, work->plain, slice, work->items);
    calls->clReleaseMemObject(slice);
}

static double time_units(Unit *unit, const cl_icd_dispatch *calls, const Work *work)
{
    int count = work->items > 1 << 20 ? 2 : 100;
    double start = now();
    for (int i = 0; i < count; i++)
        unit(calls, work);
    require(calls->clFinish(work->queue), "finishing");
    return (now() - start) / count;
}

static void compare(const char *title, Unit *emulated, Unit *other, const Work *work)
{
    const cl_icd_dispatch symbols = {.clSetKernelArg = clSetKernelArg,
                                     .clEnqueueNDRangeKernel = clEnqueueNDRangeKernel,
                                     .clCreateSubBuffer = clCreateSubBuffer,
                                     .clReleaseMemObject = clReleaseMemObject,
                                     .clFinish = clFinish};
    double above[ROUNDS], beside[ROUNDS], ratios[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        above[round] = time_units(emulated, &symbols, work);
        beside[round] = time_units(other, *(const cl_icd_dispatch **)work->queue, work);
        ratios[round] = above[round] / beside[round];
    }
    printf("%10zu bytes  %-46s %9.1f us against %9.1f us: %.3f times\n", work->items * sizeof(cl_float), title,
           median(above, ROUNDS) / 1e3, median(beside, ROUNDS) / 1e3, median(ratios, ROUNDS));
}

static void measure_size(Work *work, cl_context context, size_t items, bool aligned)
{
    const cl_buffer_region region = {aligned ? 0 : ORIGIN, items * sizeof(cl_float)};
    cl_int status;
    work->items = items;
    work->parent = clCreateBuffer(context, CL_MEM_READ_WRITE, ORIGIN + region.size, NULL, NULL);
    work->scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, region.size, NULL, NULL);
    work->slice = clCreateSubBuffer(work->parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    require(status, "creating a sub-buffer");
    require(
        clEnqueueFillBuffer(work->queue, work->parent, &(cl_float){0}, ORIGIN, 0, ORIGIN + region.size, 0, NULL, NULL),
        "filling");
    work->launches = 1;
    if (aligned) {
        compare("aligned, against the driver alone", on_slice, on_slice, work);
        compare("aligned and made anew, against the driver alone", on_new_aligned_slice, on_new_aligned_slice, work);
    } else {
        compare("one launch, against copying by hand", on_slice, by_hand, work);
        cl_event gate = clCreateUserEvent(context, NULL);
        compare("one launch and a merge, against copying by hand", on_slice, by_hand, work);
        clSetUserEventStatus(gate, CL_COMPLETE);
        clReleaseEvent(gate);
        work->launches = CHAIN;
        compare("a chain of ten, against offsets", on_slice, by_offset, work);
    }
    clReleaseMemObject(work->slice);
    clReleaseMemObject(work->scratch);
    clReleaseMemObject(work->parent);
}

int main(int argc, char **argv)
{
    static const size_t sizes[] = {24 * GROUP, 2400 * GROUP, 240000 * GROUP};
    const char *text =
        "__kernel void plain(__global float *a) { a[get_global_id(0)] += 1; }"
        "__kernel void poke(__global float *a) { a[get_global_id(0)] = 0; }"
        "__kernel void shifted(__global float *a, ulong offset) { a[offset / 4 + get_global_id(0)] += 1; }";
    size_t size_count = argc > 1 ? strtoul(argv[1], NULL, 10) : SIZE_MAX;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    require(clBuildProgram(program, 1, &device, "", NULL, NULL), "building");
    Work work = {.queue = clCreateCommandQueue(context, device, 0, NULL),
                 .plain = clCreateKernel(program, "plain", NULL),
                 .shifted = clCreateKernel(program, "shifted", NULL),
                 .poke = clCreateKernel(program, "poke", NULL)};
    measure_size(&work, context, *sizes, true);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes && i < size_count; i++)
        measure_size(&work, context, sizes[i], false);
    return EXIT_SUCCESS;
}
