/* Chooses the parents worth reading, reads them through the launch's own queue, and fills new ones. */
#include "trace/snapshot.h"

#include "trace/writer.h"
#include "track/devices.h"
#include "track/state.h"

#include <stdlib.h>

static const size_t corner[3];

/* An image, or a buffer that the host may not read, can still be copied to a buffer that it may. */
static cl_int read_through_copy(cl_command_queue queue, const Memory *root, void *bytes, cl_uint waits,
                                const cl_event *wait_list)
{
    cl_mem source = root->object.handle;
    size_t size = root->range.end;
    cl_context context = NULL;
    cl_event copied;
    cl_int status;
    driver.clGetMemObjectInfo(source, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    cl_mem copy = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, &status);
    if (status != CL_SUCCESS)
        return status;
    if (root->opaque)
        status =
            driver.clEnqueueCopyImageToBuffer(queue, source, copy, corner, root->pixels, 0, waits, wait_list, &copied);
    else
        status = driver.clEnqueueCopyBuffer(queue, source, copy, 0, 0, size, waits, wait_list, &copied);
    if (status == CL_SUCCESS) {
        status = driver.clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, size, bytes, 1, &copied, NULL);
        driver.clReleaseEvent(copied);
    }
    driver.clReleaseMemObject(copy);
    return status;
}

/* `after` is optional. */
static unsigned char *read_root(cl_command_queue queue, const Memory *root, const cl_event *after)
{
    size_t size = root->range.end;
    void *handle = root->object.handle, *bytes = malloc(size);
    cl_uint waits = after != NULL;
    cl_int status;
    if (!bytes)
        return NULL;
    if (memory_is_svm(root))
        status = driver.clEnqueueSVMMemcpy(queue, CL_TRUE, bytes, handle, size, waits, after, NULL);
    else if (root->opaque || root->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY))
        status = read_through_copy(queue, root, bytes, waits, after);
    else
        status = driver.clEnqueueReadBuffer(queue, handle, CL_TRUE, 0, size, bytes, waits, after, NULL);
    if (status == CL_SUCCESS)
        return bytes;
    free(bytes);
    return NULL;
}

/* Whether nothing but the launch can change it. Commands on SVM are pending even when waited for. */
static bool at_rest(const Memory *root, const Clock *clock)
{
    for (const Map *map = root->maps; map; map = map->next)
        if (map->writable)
            return false;
    return memory_alive(root) && (memory_is_svm(root) || (!root->escaped && clock_precedes(&root->pending, clock)));
}

static bool wanted(const Command *command, const Use *first)
{
    const Memory *root = first->memory->root;
    bool whole = false;
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++) {
        if (use->memory->root != root)
            continue;
        if (use < first)
            return false;
        whole |= range_size(use->range) == root->range.end;
    }
    if (root->opaque)
        return settings.trace && *root->pixels;
    return settings.trace || (!whole && !memory_is_svm(root));
}

void inspect_before(Inspection *inspection, cl_command_queue queue, const Clock *clock, cl_uint waits,
                    const cl_event *wait_list)
{
    const Command *command = inspection->command;
    inspection->snapshots = allocate(command->use_count * sizeof(Snapshot));
    bool ready = !waits || driver.clWaitForEvents(waits, wait_list) == CL_SUCCESS;
    shim_lock();
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++) {
        if (!wanted(command, use))
            continue;
        if (ready && at_rest(use->memory->root, clock))
            inspection->snapshots[inspection->count++].root = use->memory->root;
        else
            inspection->partial = true;
    }
    if (settings.trace)
        trace_plan(inspection);
    shim_unlock();
    for (Snapshot *snapshot = inspection->snapshots; snapshot < inspection->snapshots + inspection->count; snapshot++)
        snapshot->before = snapshot->known ? NULL : read_root(queue, snapshot->root, NULL);
}

/* The first read is also the wait for the launch, which saves a round trip. */
void inspect_after(Inspection *inspection, cl_command_queue queue, cl_event launch)
{
    for (Snapshot *snapshot = inspection->snapshots; snapshot < inspection->snapshots + inspection->count; snapshot++) {
        snapshot->after = snapshot->before || snapshot->known ? read_root(queue, snapshot->root, &launch) : NULL;
        inspection->partial |= !snapshot->after;
    }
    cl_ulong start, end;
    if (settings.trace && !driver.clWaitForEvents(1, &launch) &&
        !driver.clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL) &&
        !driver.clGetEventProfilingInfo(launch, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        inspection->nanoseconds = end - start;
}

void inspection_free(Inspection *inspection)
{
    for (size_t i = 0; i < inspection->count; i++) {
        free(inspection->snapshots[i].before);
        free(inspection->snapshots[i].after);
    }
    free(inspection->snapshots);
}

static cl_command_queue open_queue(cl_context context)
{
    return driver.clCreateCommandQueue(context, context_first_device(context), 0, NULL);
}

static void close_queue(cl_command_queue queue)
{
    driver.clFinish(queue);
    driver.clReleaseCommandQueue(queue);
}

void fill_buffer(cl_context context, cl_mem buffer, size_t size)
{
    cl_command_queue queue = open_queue(context);
    if (!queue)
        return;
    driver.clEnqueueFillBuffer(queue, buffer, &settings.fill, 1, 0, size, 0, NULL, NULL);
    close_queue(queue);
}

void fill_image(cl_context context, cl_mem image, const size_t *pixels, size_t size)
{
    cl_mem filled = driver.clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
    cl_command_queue queue = filled ? open_queue(context) : NULL;
    if (queue) {
        driver.clEnqueueFillBuffer(queue, filled, &settings.fill, 1, 0, size, 0, NULL, NULL);
        driver.clEnqueueCopyBufferToImage(queue, filled, image, 0, corner, pixels, 0, NULL, NULL);
        close_queue(queue);
    }
    if (filled)
        driver.clReleaseMemObject(filled);
}

void fill_svm(cl_context context, void *pointer, size_t size)
{
    cl_command_queue queue = open_queue(context);
    if (!queue)
        return;
    driver.clEnqueueSVMMemFill(queue, pointer, &settings.fill, 1, size, 0, NULL, NULL);
    close_queue(queue);
}
