/* What a slice at a misaligned origin answers and refuses. Each scenario checks itself, and runs under --emulate. */
#include "slices.h"

#include <CL/cl_ext.h>
#include <stdatomic.h>
#include <unistd.h>

cl_mem odd_slice(cl_mem parent, cl_mem_flags flags, size_t first, size_t count)
{
    cl_int status;
    cl_buffer_region region = {first * sizeof(cl_int), count * sizeof(cl_int)};
    cl_mem slice = clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    CHECK(status);
    return slice;
}

void expect_added(cl_command_queue queue, cl_mem parent, int first, int count, int amount)
{
    cl_int values[ITEMS];
    CHECK(clEnqueueReadBuffer(queue, parent, CL_TRUE, 0, BYTES, values, 0, NULL, NULL));
    for (int i = 0; i < ITEMS; i++)
        EXPECT(values[i] == i + (i >= first && i < first + count ? amount : 0));
}

cl_kernel kernel_from(const Rig *rig, const char *text)
{
    cl_kernel kernel;
    cl_program program = clCreateProgramWithSource(rig->context, 1, &text, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &rig->device, "", NULL, NULL));
    CHECK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    CHECK(clReleaseProgram(program));
    return kernel;
}

static size_t number_of(cl_mem memory, cl_mem_info name)
{
    size_t number = 0;
    CHECK(clGetMemObjectInfo(memory, name, sizeof number, &number, NULL));
    return number;
}

SCENARIO(slice_queries)
{
    static cl_int host[ITEMS];
    cl_mem parent = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR | CL_MEM_READ_ONLY, BYTES, host, NULL);
    cl_mem slice = odd_slice(parent, CL_MEM_HOST_READ_ONLY, 3, TILE);
    EXPECT(number_of(slice, CL_MEM_SIZE) == TILE_BYTES && number_of(slice, CL_MEM_OFFSET) == 12);
    EXPECT(number_of(slice, CL_MEM_ASSOCIATED_MEMOBJECT) == (size_t)parent);
    EXPECT(number_of(slice, CL_MEM_HOST_PTR) == (size_t)&host[3]);
    EXPECT(number_of(slice, CL_MEM_FLAGS) & CL_MEM_HOST_READ_ONLY);
    CHECK(clRetainMemObject(slice));
    EXPECT(number_of(slice, CL_MEM_REFERENCE_COUNT) == 2);
    CHECK(clReleaseMemObject(slice));
    cl_int *mapped = map_tile(rig->queue, slice, CL_MAP_READ);
    EXPECT(mapped == &host[3] && number_of(slice, CL_MEM_MAP_COUNT) == 1);
    CHECK(clEnqueueUnmapMemObject(rig->queue, slice, mapped, 0, NULL, NULL));
    CHECK(clFinish(rig->queue));
    EXPECT(number_of(slice, CL_MEM_MAP_COUNT) == 0 && number_of(slice, CL_MEM_REFERENCE_COUNT) == 1);
    CHECK(clReleaseMemObject(slice));
    CHECK(clReleaseMemObject(parent));
}

static cl_int creation_status(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_int status;
    EXPECT(!clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size}, &status));
    return status;
}

SCENARIO(slice_errors)
{
    cl_command_queue queue = rig->queue;
    cl_int host[ITEMS] = {0}, status;
    cl_mem slice = odd_slice(rig->values, CL_MEM_HOST_READ_ONLY, 1, TILE), next = odd_slice(rig->values, 0, 2, TILE);
    const size_t corner[3] = {0}, row[3] = {8, 2, 1};
    EXPECT(creation_status(rig->values, 0, 4, BYTES) == CL_INVALID_VALUE);
    EXPECT(creation_status(rig->values, 0, 4, SIZE_MAX) == CL_INVALID_VALUE);
    EXPECT(creation_status(rig->values, 0, 4, 0) == CL_INVALID_BUFFER_SIZE);
    EXPECT(creation_status(rig->values, CL_MEM_COPY_HOST_PTR, 4, 4) == CL_INVALID_VALUE);
    EXPECT(clEnqueueReadBuffer(queue, slice, CL_TRUE, 4, TILE_BYTES, host, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clEnqueueReadBuffer(queue, slice, CL_TRUE, SIZE_MAX, 4, host, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clEnqueueReadBuffer(queue, slice, CL_TRUE, 0, 4, host, 1, NULL, NULL) == CL_INVALID_EVENT_WAIT_LIST);
    EXPECT(clEnqueueWriteBuffer(queue, slice, CL_TRUE, 0, 4, host, 0, NULL, NULL) == CL_INVALID_OPERATION);
    EXPECT(!clEnqueueMapBuffer(queue, slice, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, &status));
    EXPECT(status == CL_INVALID_OPERATION);
    EXPECT(clEnqueueFillBuffer(queue, slice, host, 8, 4, 8, 0, NULL, NULL) == CL_INVALID_VALUE);
    EXPECT(clEnqueueCopyBuffer(queue, slice, next, 4, 0, 8, 0, NULL, NULL) == CL_MEM_COPY_OVERLAP);
    EXPECT(clEnqueueCopyBufferRect(queue, slice, next, corner, corner, row, 16, 0, 24, 0, 0, NULL, NULL) ==
           CL_MEM_COPY_OVERLAP);
    EXPECT(clEnqueueReadBufferRect(queue, slice, CL_TRUE, corner, corner, row, TILE_BYTES, 0, 0, 0, host, 0, NULL,
                                   NULL) == CL_INVALID_VALUE);
    CHECK(SET_BUFFER(rig->plain, slice));
    EXPECT(clEnqueueNDRangeKernel(queue, rig->plain, 0, NULL, row, NULL, 0, NULL, NULL) == CL_INVALID_WORK_DIMENSION);
    expect_added(queue, rig->values, 0, 0, 0);
    CHECK(clReleaseMemObject(slice));
    CHECK(clReleaseMemObject(next));
}

/* Drivers differ on whether no bytes are an error. */
SCENARIO(empty_transfers)
{
    cl_mem slices[] = {odd_slice(rig->values, 0, 1, TILE), new_slice(rig->values, 0)};
    cl_int host[2] = {0}, answers[2][3];
    for (int i = 0; i < 2; i++) {
        answers[i][0] = clEnqueueReadBuffer(rig->queue, slices[i], CL_TRUE, 0, 0, host, 0, NULL, NULL);
        answers[i][1] = clEnqueueWriteBuffer(rig->queue, slices[i], CL_TRUE, TILE_BYTES, 0, host, 0, NULL, NULL);
        answers[i][2] = clEnqueueFillBuffer(rig->queue, slices[i], host, sizeof host, 0, 0, 0, NULL, NULL);
        CHECK(clFinish(rig->queue));
        CHECK(clReleaseMemObject(slices[i]));
    }
    for (int call = 0; call < 3; call++)
        EXPECT(answers[0][call] == answers[1][call]);
    expect_added(rig->queue, rig->values, 0, 0, 0);
}

/* The specification forbids it. Where the driver allows it all the same, it must work. */
SCENARIO(slice_of_slice)
{
    cl_int status;
    cl_mem outer = odd_slice(rig->values, 0, 1, 2 * TILE);
    cl_mem inner =
        clCreateSubBuffer(outer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){TILE_BYTES, TILE_BYTES}, &status);
    CHECK(clReleaseMemObject(outer));
    EXPECT(inner || status == CL_INVALID_MEM_OBJECT);
    if (!inner)
        return;
    CHECK(SET_BUFFER(rig->plain, inner));
    CHECK(LAUNCH(rig->queue, rig->plain));
    expect_added(rig->queue, rig->values, 1 + TILE, TILE, 1);
    CHECK(clReleaseMemObject(inner));
}

static atomic_int deaths;

static void CL_CALLBACK note_death(cl_mem memory, void *place)
{
    (void)memory;
    *(atomic_int *)place = ++deaths;
}

/* The slice keeps its parent alive, and both outlast a launch that has yet to start. */
SCENARIO(slice_lifetime)
{
    static atomic_int slice_died, parent_died;
    cl_mem parent = new_buffer(rig, CL_MEM_READ_WRITE, NULL), slice = odd_slice(parent, 0, 1, TILE);
    cl_event gate = clCreateUserEvent(rig->context, NULL);
    CHECK(clSetMemObjectDestructorCallback(parent, note_death, &parent_died));
    CHECK(clReleaseMemObject(parent));
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 1, &gate, NULL));
    CHECK(clSetMemObjectDestructorCallback(slice, note_death, &slice_died));
    CHECK(clReleaseMemObject(slice));
    EXPECT(deaths == 0);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(rig->queue));
    CHECK(clReleaseEvent(gate));
    for (int tries = 0; !parent_died && tries < 10000; tries++)
        usleep(1000);
    EXPECT(slice_died == 1 && parent_died == 2);
}

static cl_uint references_to(cl_context context)
{
    cl_uint count;
    CHECK(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

/* Every stage, event and kernel of the emulation's own is a reference to the context, on PoCL. */
SCENARIO(nothing_is_left)
{
    cl_context context = clCreateContext(NULL, 1, &rig->device, NULL, NULL, NULL);
    cl_kernel kernel = kernel_from(&(Rig){.context = context, .device = rig->device},
                                   "kernel void bump(global int *values) { values[get_global_id(0)] += 1; }");
    cl_mem parent = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    for (size_t i = 0; i < 100; i++) {
        cl_command_queue queue =
            clCreateCommandQueue(context, rig->device, i % 2 * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
        cl_mem slice = odd_slice(parent, 0, 1 + i, TILE);
        cl_event event;
        CHECK(SET_BUFFER(kernel, slice));
        CHECK(LAUNCH_AFTER(queue, kernel, TILE, 0, NULL, &event));
        CHECK(clReleaseMemObject(slice));
        CHECK(clReleaseCommandQueue(queue));
        CHECK(clWaitForEvents(1, &event));
        CHECK(clReleaseEvent(event));
    }
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseMemObject(parent));
    for (int tries = 0; references_to(context) > 1 && tries < 10000; tries++)
        usleep(1000);
    EXPECT(references_to(context) == 1);
    CHECK(clReleaseContext(context));
}

#ifdef cl_khr_command_buffer
#define LOOK_UP(name) name##_fn name = (name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name)

/* The faulty one records a slice. The other records its parent, and sees what a launch on the slice wrote. */
SCENARIO(command_buffer)
{
    cl_platform_id platform;
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE - 1);
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE - 1, 0, NULL, NULL));
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    LOOK_UP(clCreateCommandBufferKHR);
    LOOK_UP(clCommandNDRangeKernelKHR);
    LOOK_UP(clFinalizeCommandBufferKHR);
    LOOK_UP(clEnqueueCommandBufferKHR);
    LOOK_UP(clReleaseCommandBufferKHR);
    EXPECT(clCreateCommandBufferKHR);
    cl_command_buffer_khr steps = clCreateCommandBufferKHR(1, &rig->queue, NULL, NULL);
    size_t items = TILE;
    CHECK(SET_BUFFER(rig->plain, *(rig->faulty ? &slice : &rig->values)));
    cl_int status =
        clCommandNDRangeKernelKHR(steps, NULL, NULL, rig->plain, 1, NULL, &items, NULL, 0, NULL, NULL, NULL);
    EXPECT(status == (rig->faulty ? CL_MISALIGNED_SUB_BUFFER_OFFSET : CL_SUCCESS));
    if (!rig->faulty) {
        cl_event done;
        cl_int second;
        CHECK(clFinalizeCommandBufferKHR(steps));
        CHECK(clEnqueueCommandBufferKHR(0, NULL, steps, 0, NULL, &done));
        CHECK(clEnqueueReadBuffer(rig->queue, slice, CL_TRUE, 0, sizeof second, &second, 1, &done, NULL));
        EXPECT(second == 3);
        CHECK(clReleaseEvent(done));
    }
    CHECK(clReleaseCommandBufferKHR(steps));
    CHECK(clReleaseMemObject(slice));
}

/* Only an extension's event says that the unmap has ended. */
SCENARIO(unseen_event)
{
    cl_platform_id platform;
    cl_event unmapped, done;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    LOOK_UP(clCreateCommandBufferKHR);
    LOOK_UP(clCommandNDRangeKernelKHR);
    LOOK_UP(clFinalizeCommandBufferKHR);
    LOOK_UP(clEnqueueCommandBufferKHR);
    LOOK_UP(clReleaseCommandBufferKHR);
    cl_command_buffer_khr steps = clCreateCommandBufferKHR(1, &rig->queue, NULL, NULL);
    CHECK(SET_BUFFER(rig->plain, rig->values));
    CHECK(
        clCommandNDRangeKernelKHR(steps, NULL, NULL, rig->plain, 1, NULL, &(size_t){TILE}, NULL, 0, NULL, NULL, NULL));
    CHECK(clFinalizeCommandBufferKHR(steps));
    CHECK(clEnqueueUnmapMemObject(rig->queue, rig->values, map_tile(rig->queue, rig->values, CL_MAP_WRITE), 0, NULL,
                                  &unmapped));
    CHECK(clEnqueueCommandBufferKHR(0, NULL, steps, 1, &unmapped, &done));
    CHECK(clWaitForEvents(1, &done));
    expect_added(rig->other, rig->values, 0, TILE, 1);
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseEvent(unmapped));
    CHECK(clReleaseCommandBufferKHR(steps));
}
#endif
