/* Kernels, their arguments, and launches. */
#include "emulate/bindings.h"
#include "emulate/job.h"
#include "track/state.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_ARGUMENTS = 16 };

static void note_kernel(cl_kernel kernel)
{
    emulation_lock();
    bound_kernel_add(kernel);
    emulation_unlock();
}

cl_kernel emulate_clCreateKernel(cl_program program, const char *name, cl_int *status)
{
    cl_kernel kernel = below.clCreateKernel(program, name, status);
    if (kernel)
        note_kernel(kernel);
    return kernel;
}

cl_int emulate_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count)
{
    cl_uint own_count = 0;
    count = count || !kernels ? count : &own_count;
    cl_int status = below.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count && i < room; i++)
        note_kernel(kernels[i]);
    return status;
}

cl_kernel emulate_clCloneKernel(cl_kernel source, cl_int *status)
{
    emulation_lock();
    cl_kernel handle = below.clCloneKernel(source, status);
    const BoundKernel *original = handle ? bound_kernel_of(source) : NULL;
    BoundKernel *clone = original ? bound_kernel_add(handle) : NULL;
    for (cl_uint i = 0; clone && i < original->count; i++)
        binding_set(clone, i, original->bindings[i].area);
    emulation_unlock();
    return handle;
}

cl_int emulate_clRetainKernel(cl_kernel kernel)
{
    count_retain(OBJECT_KERNEL, kernel);
    return below.clRetainKernel(kernel);
}

cl_int emulate_clReleaseKernel(cl_kernel kernel)
{
    count_release(OBJECT_KERNEL, kernel);
    return below.clReleaseKernel(kernel);
}

static void note_argument(cl_kernel kernel, cl_uint index, cl_mem value)
{
    emulation_lock();
    binding_set(bound_kernel_of(kernel), index, value ? area_of(value) : NULL);
    emulation_unlock();
}

/* The driver gets a slice's own handle to judge. Each launch puts a stage in its place. */
cl_int emulate_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = below.clSetKernelArg(kernel, index, size, value);
    cl_mem handle = NULL;
    if (status != CL_SUCCESS || size != sizeof handle)
        return status;
    if (value)
        memcpy(&handle, value, sizeof handle);
    note_argument(kernel, index, handle);
    return status;
}

cl_int emulate_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int status = below.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS)
        note_argument(kernel, index, NULL);
    return status;
}

typedef struct {
    bool is_task;
    cl_uint dimensions;
    const size_t *origin, *global, *local;
} Grid;

static cl_int send_launch(cl_command_queue queue, cl_kernel kernel, const Grid *grid, ORDERING)
{
    if (grid->is_task)
        return below.clEnqueueTask(queue, kernel, waits, wait_list, event);
    return below.clEnqueueNDRangeKernel(queue, kernel, grid->dimensions, grid->origin, grid->global, grid->local, waits,
                                        wait_list, event);
}

/* Touch i is argument i. A slice that the program has released serves as long as its parent lives. */
static cl_int touch_arguments(BoundKernel *kernel, Touch *touches, bool *any)
{
    for (cl_uint i = 0; i < kernel->count; i++) {
        Area *area = kernel->bindings[i].area;
        unsigned use = area && (area->root->sharing || area->emulated) ? binding_use(kernel, i) : 0;
        if (use && !area->root->sharing)
            return refuse(CL_INVALID_MEM_OBJECT, "an argument is a slice that was released, and so was its parent");
        touches[i] = (Touch){.use = use, .reach = REACH_OBJECT, .area = use ? area : NULL};
        *any |= use != 0;
    }
    return CL_SUCCESS;
}

static cl_int run_job(Job *job, cl_kernel kernel, const Grid *grid)
{
    bool begun = job_begin(job);
    for (cl_uint i = 0; begun && i < job->touch_count && job->status == CL_SUCCESS; i++)
        if (job->touches[i].moved)
            job->status = below.clSetKernelArg(kernel, i, sizeof(cl_mem), &job->touches[i].handle);
    if (job->status == CL_SUCCESS)
        job->status = send_launch(job->queue, kernel, grid, SENT(*job));
    return job_end(job);
}

/* False if no argument lies in a sliced root, and nothing was done. Otherwise it ends the passing write. */
static bool launch_on_slices(Job *job, cl_kernel handle, const Grid *grid)
{
    Touch few[FEW_ARGUMENTS];
    bool any = false;
    emulation_lock();
    BoundKernel *kernel = bound_kernel_of(handle);
    job->touch_count = kernel ? kernel->count : 0;
    Touch *touches = job->touch_count > FEW_ARGUMENTS ? allocate(job->touch_count * sizeof *touches) : few;
    job->touches = touches;
    job->status = kernel ? touch_arguments(kernel, touches, &any) : CL_SUCCESS;
    if (any || job->status != CL_SUCCESS)
        passing_write_end();
    if (any && job->status == CL_SUCCESS)
        run_job(job, handle, grid);
    emulation_unlock();
    if (touches != few)
        free(touches);
    job->touches = NULL;
    return any || job->status != CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, const Grid *grid, ORDERING)
{
    passing_write_begin(queue, false);
    if (slices_were_made()) {
        Job job = {ORDERED};
        if (launch_on_slices(&job, kernel, grid))
            return job.status;
    }
    cl_int status = send_launch(queue, kernel, grid, waits, wait_list, event);
    passing_write_end();
    return status;
}

cl_int emulate_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                      const size_t *origin, const size_t *global, const size_t *local, ORDERING)
{
    return launch(queue, kernel, &(Grid){false, dimensions, origin, global, local}, waits, wait_list, event);
}

cl_int emulate_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, ORDERING)
{
    return launch(queue, kernel, &(Grid){.is_task = true}, waits, wait_list, event);
}

/* The block holds the handles too, at the given places, so the driver gets a copy of it. */
static cl_int send_native(Job *job, void(CL_CALLBACK *function)(void *), const char *block, size_t size,
                          const void **places)
{
    cl_uint count = (cl_uint)job->touch_count;
    char *copy = memcpy(allocate(size), block, size);
    cl_mem *buffers = allocate(count * sizeof *buffers);
    const void **copied_places = allocate(count * sizeof *copied_places);
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++) {
        size_t offset = (uintptr_t)places[i] - (uintptr_t)block;
        buffers[i] = job->touches[i].handle;
        if (bytes_fit(offset, sizeof(cl_mem), size))
            copied_places[i] = memcpy(copy + offset, &buffers[i], sizeof(cl_mem));
        else
            status = CL_INVALID_VALUE;
    }
    if (status == CL_SUCCESS)
        status =
            below.clEnqueueNativeKernel(job->queue, function, copy, size, count, buffers, copied_places, SENT(*job));
    free(copied_places);
    free(buffers);
    free(copy);
    return status;
}

cl_int emulate_clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *), void *block,
                                     size_t size, cl_uint count, const cl_mem *buffers, const void **places, ORDERING)
{
    Touch *touches = allocate(count * sizeof *touches);
    Job job = {ORDERED, .touches = touches, .touch_count = block && buffers && places ? count : 0};
    for (size_t i = 0; i < job.touch_count; i++)
        touches[i] = (Touch){.handle = buffers[i], .use = READS | WRITES, .reach = REACH_OBJECT};
    if (job_begin(&job))
        job.status = job.active && block && places
                         ? send_native(&job, function, block, size, places)
                         : below.clEnqueueNativeKernel(queue, function, block, size, count, buffers, places, SENT(job));
    cl_int status = job_end(&job);
    free(touches);
    return status;
}
