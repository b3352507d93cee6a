/* What a launch on a slice may hold up, and what it must. A native kernel stands for a launch that takes long. */
#include "slices.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_bool started, let_go, gave_up;

static bool await(const atomic_bool *flag, int milliseconds)
{
    while (!*flag && milliseconds--)
        usleep(1000);
    return *flag;
}

static void CL_CALLBACK linger(void *unused)
{
    (void)unused;
    started = true;
    gave_up = !await(&let_go, 10000);
}

static void enqueue_lingering(cl_command_queue queue, cl_mem buffer)
{
    const void *place = &buffer;
    CHECK(clEnqueueNativeKernel(queue, linger, &buffer, sizeof buffer, 1, &buffer, &place, 0, NULL, NULL));
    CHECK(clFlush(queue));
}

/* One queue fetches a launch's results while the launch's own queue is at its next work. */
static void read_beside_next_launch(Rig *rig, cl_command_queue reader, bool read_on_own_queue)
{
    cl_mem slice = odd_slice(rig->values, 0, 1, TILE), next = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    cl_event launched;
    cl_int own, other;
    let_go = false;
    CHECK(clEnqueueWriteBuffer(rig->queue, slice, CL_TRUE, 0, sizeof own, &(cl_int){41}, 0, NULL, NULL));
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, TILE, 0, NULL, &launched));
    if (read_on_own_queue)
        CHECK(clEnqueueReadBuffer(rig->queue, slice, CL_FALSE, 0, sizeof own, &own, 0, NULL, NULL));
    enqueue_lingering(rig->queue, next);
    CHECK(clEnqueueReadBuffer(reader, slice, CL_TRUE, 0, sizeof other, &other, 1, &launched, NULL));
    let_go = true;
    CHECK(clFinish(rig->queue));
    EXPECT(other == 42 && !gave_up);
    CHECK(clReleaseEvent(launched));
    CHECK(clReleaseMemObject(next));
    CHECK(clReleaseMemObject(slice));
}

SCENARIO(other_queue_is_not_held_up)
{
    cl_command_queue unordered = unordered_queue(rig);
    read_beside_next_launch(rig, rig->other, false);
    read_beside_next_launch(rig, rig->other, true);
    read_beside_next_launch(rig, unordered, false);
    CHECK(clReleaseCommandQueue(unordered));
}

static void CL_CALLBACK note_death(cl_mem memory, void *died)
{
    (void)memory;
    *(atomic_bool *)died = true;
}

static void outlast_launch(Rig *rig, bool watched_first)
{
    static atomic_bool died;
    cl_mem parent = new_buffer(rig, CL_MEM_READ_WRITE, NULL), slice = odd_slice(parent, 0, 1, TILE);
    died = started = let_go = false;
    if (watched_first)
        CHECK(clSetMemObjectDestructorCallback(parent, note_death, &died));
    enqueue_lingering(rig->queue, slice);
    EXPECT(await(&started, 10000));
    CHECK(clReleaseMemObject(slice));
    if (!watched_first)
        CHECK(clSetMemObjectDestructorCallback(parent, note_death, &died));
    CHECK(clReleaseMemObject(parent));
    EXPECT(!await(&died, 200));
    let_go = true;
    CHECK(clFinish(rig->queue));
    EXPECT(await(&died, 10000));
}

SCENARIO(parent_outlasts_launch)
{
    outlast_launch(rig, true);
    outlast_launch(rig, false);
}
