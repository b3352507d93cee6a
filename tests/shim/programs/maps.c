/* Faults of maps, and the ways of ordering an unmap. */
#include "rig.h"

#include <semaphore.h>
#include <unistd.h>

#define UNMAP(queue, buffer, pointer, event) clEnqueueUnmapMemObject(queue, buffer, pointer, 0, NULL, event)

SCENARIO(launch_while_mapped)
{
    cl_int *mapped = map_tile(rig->queue, rig->values, CL_MAP_WRITE);
    if (!rig->faulty)
        CHECK(UNMAP(rig->queue, rig->values, mapped, NULL));
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(SET_OFFSET(rig->tile, TILE_BYTES));
    CHECK(LAUNCH(rig->queue, rig->tile)); /* flags launch_while_mapped */
    if (rig->faulty)
        CHECK(UNMAP(rig->queue, rig->values, mapped, NULL));
}

SCENARIO(parent_while_child_mapped)
{
    cl_mem child = new_slice(rig->values, 0), sibling = new_slice(rig->values, TILE_BYTES);
    cl_int *mapped = map_tile(rig->queue, child, CL_MAP_WRITE);
    CHECK(SET_BUFFER(rig->plain, *(rig->faulty ? &rig->values : &sibling)));
    CHECK(LAUNCH(rig->queue, rig->plain)); /* flags parent_while_child_mapped */
    CHECK(UNMAP(rig->queue, child, mapped, NULL));
    clReleaseMemObject(child);
    clReleaseMemObject(sibling);
}

SCENARIO(write_under_read_map)
{
    cl_kernel look = kernel_named(rig, "look");
    cl_int zero = 0, *mapped = map_tile(rig->queue, rig->values, CL_MAP_READ);
    cl_command_queue queue = rig->queue;
    CHECK(SET_BUFFER(look, rig->values));
    CHECK(LAUNCH(queue, look));
    if (rig->faulty)
        clEnqueueFillBuffer(queue, rig->values, &zero, 4, 0, 64, 0, NULL, NULL); /* flags write_under_read_map */
    CHECK(clFinish(queue));
    CHECK(UNMAP(queue, rig->values, mapped, NULL));
    clReleaseKernel(look);
}

#define MAP_FOR_READING(rig, event) \
    clEnqueueMapBuffer((rig)->queue, (rig)->values, !(event), CL_MAP_READ, 0, BYTES, 0, NULL, event, NULL)

SCENARIO(map_left_open)
{
    cl_event *blocking = NULL;
    cl_int *mapped = MAP_FOR_READING(rig, blocking); /* flags map_left_open */
    if (!rig->faulty)
        CHECK(UNMAP(rig->queue, rig->values, mapped, NULL));
}

SCENARIO(second_unmap)
{
    cl_int *first = map_tile(rig->queue, rig->values, CL_MAP_READ);
    cl_int *second = rig->faulty ? first : map_tile(rig->queue, rig->values, CL_MAP_READ);
    CHECK(UNMAP(rig->queue, rig->values, first, NULL));
    CHECK(clFinish(rig->queue));
    UNMAP(rig->queue, rig->values, second, NULL); /* flags second_unmap */
}

SCENARIO(write_through_read_map)
{
    cl_int *mapped = map_tile(rig->queue, rig->values, rig->faulty ? CL_MAP_READ : CL_MAP_READ | CL_MAP_WRITE);
    mapped[TILE - 1] += 1;
    CHECK(UNMAP(rig->queue, rig->values, mapped, NULL)); /* flags write_through_read_map */
}

/* The kernel changes the bytes after the map is enqueued, and that is no write by the host. */
SCENARIO(write_through_late_map)
{
    cl_event gate = clCreateUserEvent(rig->context, NULL), ready, *event = &ready;
    CHECK(SET_BUFFER(rig->plain, rig->values));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 1, &gate, NULL));
    cl_int *mapped = MAP_FOR_READING(rig, event);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &ready));
    EXPECT(mapped[0] == 1);
    if (rig->faulty)
        mapped[0] = 7;
    CHECK(UNMAP(rig->queue, rig->values, mapped, NULL)); /* flags write_through_late_map */
    clReleaseEvent(gate);
    clReleaseEvent(ready);
}

static cl_event upload(const Rig *rig, cl_command_queue queue)
{
    cl_event unmapped;
    cl_int *mapped = map_tile(queue, rig->values, CL_MAP_WRITE);
    mapped[0] = 5;
    CHECK(UNMAP(queue, rig->values, mapped, &unmapped));
    CHECK(clFlush(queue));
    CHECK(SET_BUFFER(rig->plain, rig->values));
    return unmapped;
}

/* The sleep makes the faulty twin work. It must be flagged all the same. */
SCENARIO(barrier_on_wrong_queue)
{
    cl_event unmapped = upload(rig, rig->queue);
    CHECK(clEnqueueBarrierWithWaitList(rig->queue, 0, NULL, NULL));
    usleep(50000);
    if (!rig->faulty)
        CHECK(clEnqueueBarrierWithWaitList(rig->other, 1, &unmapped, NULL));
    CHECK(LAUNCH(rig->other, rig->plain)); /* flags barrier_on_wrong_queue */
    clReleaseEvent(unmapped);
}

SCENARIO(marker_is_no_barrier)
{
    cl_command_queue queue = unordered_queue(rig);
    cl_event unmapped = upload(rig, queue);
    CHECK((rig->faulty ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(queue, 1, &unmapped, NULL));
    CHECK(LAUNCH(queue, rig->plain)); /* flags marker_is_no_barrier */
    CHECK(clFinish(queue));
    clReleaseEvent(unmapped);
    clReleaseCommandQueue(queue);
}

/* More independent commands than the shim has lanes lie between the unmap and the launch. */
SCENARIO(chain_through_crowd)
{
    cl_command_queue queue = unordered_queue(rig);
    cl_mem scratch = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    cl_event unmapped = upload(rig, queue), filled, marked;
    for (cl_int i = 1; i < 100; i++)
        CHECK(clEnqueueFillBuffer(queue, scratch, &i, sizeof i, i * sizeof i, sizeof i, 0, NULL, NULL));
    CHECK(clEnqueueFillBuffer(queue, scratch, "", 1, 0, 1, !rig->faulty, rig->faulty ? NULL : &unmapped, &filled));
    CHECK(clFlush(queue));
    CHECK(clEnqueueMarkerWithWaitList(rig->other, 1, &filled, &marked));
    CHECK(clFlush(rig->other));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 1, &marked, NULL)); /* flags chain_through_crowd */
    CHECK(clFinish(queue));
    clReleaseEvent(unmapped);
    clReleaseEvent(filled);
    clReleaseEvent(marked);
    clReleaseMemObject(scratch);
    clReleaseCommandQueue(queue);
}

SCENARIO(wait_on_wrong_queue)
{
    cl_int first;
    cl_mem scratch = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    clReleaseEvent(upload(rig, rig->queue));
    CHECK(clEnqueueReadBuffer(rig->faulty ? rig->other : rig->queue, scratch, CL_TRUE, 0, 4, &first, 0, NULL, NULL));
    CHECK(LAUNCH(rig->other, rig->plain)); /* flags wait_on_wrong_queue */
    clReleaseMemObject(scratch);
}

SCENARIO(gate_opened_early)
{
    cl_event gate = clCreateUserEvent(rig->context, NULL), unmapped = upload(rig, rig->queue);
    CHECK(LAUNCH_AFTER(rig->other, rig->plain, TILE, 1, &gate, NULL)); /* flags gate_opened_early */
    if (!rig->faulty)
        CHECK(clWaitForEvents(1, &unmapped));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    clReleaseEvent(gate);
    clReleaseEvent(unmapped);
}

static void CL_CALLBACK post(cl_event event, cl_int status, void *semaphore)
{
    (void)event;
    (void)status;
    sem_post(semaphore);
}

SCENARIO(callback_too_early)
{
    static sem_t told;
    sem_init(&told, 0, 0);
    cl_event unmapped = upload(rig, rig->queue);
    CHECK(clSetEventCallback(unmapped, rig->faulty ? CL_SUBMITTED : CL_COMPLETE, post, &told));
    sem_wait(&told);
    CHECK(LAUNCH(rig->other, rig->plain)); /* flags callback_too_early */
    clReleaseEvent(unmapped);
}

SCENARIO(write_maps_overlap)
{
    cl_command_queue queue = rig->queue;
    cl_mem values = rig->values;
    size_t at = rig->faulty ? TILE_BYTES - 4 : TILE_BYTES;
    void *head = clEnqueueMapBuffer(queue, values, CL_TRUE, CL_MAP_WRITE, 0, TILE_BYTES, 0, NULL, NULL, NULL);
    void *tail = clEnqueueMapBuffer(queue, values, 1, CL_MAP_WRITE, at, 8, 0, 0, 0, 0); /* flags write_maps_overlap */
    CHECK(UNMAP(queue, values, head, NULL));
    if (tail)
        CHECK(UNMAP(queue, values, tail, NULL));
}

static _Alignas(4096) cl_int own[ITEMS];

static void fetch(const Rig *rig, cl_mem buffer)
{
    void *mapped = clEnqueueMapBuffer(rig->queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, BYTES, 0, NULL, NULL, NULL);
    own[0] = 7;
    CHECK(UNMAP(rig->queue, buffer, mapped, NULL));
}

SCENARIO(host_memory_written)
{
    cl_mem buffer = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, BYTES, own, NULL);
    CHECK(SET_BUFFER(rig->plain, buffer));
    CHECK(LAUNCH(rig->queue, rig->plain));
    CHECK(clFinish(rig->queue));
    if (rig->faulty)
        own[0] = 7;
    else
        fetch(rig, buffer);
    CHECK(LAUNCH(rig->queue, rig->plain)); /* flags host_memory_written */
    fetch(rig, buffer);
    clReleaseMemObject(buffer);
}

SCENARIO(host_memory_never_fetched)
{
    cl_mem buffer = clCreateBuffer(rig->context, CL_MEM_USE_HOST_PTR, BYTES, own, NULL);
    CHECK(SET_BUFFER(rig->plain, buffer));
    CHECK(LAUNCH(rig->queue, rig->plain)); /* flags host_memory_never_fetched */
    if (!rig->faulty)
        fetch(rig, buffer);
    CHECK(clFinish(rig->queue));
    clReleaseMemObject(buffer);
}
