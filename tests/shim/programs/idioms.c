/* Correct programs that look like faults, or that could leave a waiting shim stuck. None has a faulty twin. */
#include "rig.h"

#include <pthread.h>
#include <unistd.h>

/* A mapped buffer is the usual way to get pinned memory, and vendors' guides map the one for results to read. */
SCENARIO(download_into_pinned_buffer)
{
    cl_mem pinned = new_buffer(rig, CL_MEM_ALLOC_HOST_PTR, NULL);
    cl_int *results = map_tile(rig->queue, pinned, CL_MAP_READ);
    CHECK(clEnqueueReadBuffer(rig->queue, rig->values, CL_TRUE, 0, TILE_BYTES, results, 0, NULL, NULL));
    EXPECT(results[TILE - 1] == TILE - 1);
    CHECK(clEnqueueUnmapMemObject(rig->queue, pinned, results, 0, NULL, NULL));
    clReleaseMemObject(pinned);
}

SCENARIO(transfers_through_mapped_svm)
{
    cl_int *shared = clSVMAlloc(rig->context, CL_MEM_READ_WRITE, BYTES, 0);
    CHECK(clEnqueueSVMMap(rig->queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, shared, BYTES, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(rig->queue, rig->values, CL_TRUE, 0, BYTES, shared, 0, NULL, NULL));
    EXPECT(shared[5] == 5);
    CHECK(clEnqueueWriteBuffer(rig->queue, rig->values, CL_FALSE, 0, BYTES, shared, 0, NULL, NULL));
    CHECK(clEnqueueSVMUnmap(rig->queue, shared, 0, NULL, NULL));
    CHECK(clFinish(rig->queue));
    clSVMFree(rig->context, shared);
}

typedef struct {
    const Rig *rig;
    cl_event gate;
} Reader;

static void *read_behind_gate(void *data)
{
    const Reader *reader = data;
    cl_int first;
    CHECK(clEnqueueReadBuffer(reader->rig->queue, reader->rig->values, CL_TRUE, 0, sizeof first, &first, 1,
                              &reader->gate, NULL));
    return NULL;
}

/* The launch queues up behind the other thread's read, so to wait for it would be never to open the gate. */
SCENARIO(launch_behind_blocked_thread)
{
    pthread_t thread;
    Reader reader = {rig, clCreateUserEvent(rig->context, NULL)};
    alarm(60);
    CHECK(pthread_create(&thread, NULL, read_behind_gate, &reader));
    usleep(200000);
    CHECK(SET_BUFFER(rig->plain, rig->values));
    CHECK(LAUNCH(rig->queue, rig->plain));
    CHECK(clSetUserEventStatus(reader.gate, CL_COMPLETE));
    CHECK(pthread_join(thread, NULL));
    clReleaseEvent(reader.gate);
}
