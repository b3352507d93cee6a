/* A correct program with several host threads, and callbacks that release objects on the driver's. */
#include "rig.h"

#include <pthread.h>
#include <semaphore.h>

enum { THREADS = 4, ROUNDS = 100 };

static sem_t called_back;

static void CL_CALLBACK release_buffer(cl_event event, cl_int status, void *buffer)
{
    (void)event;
    CHECK(status);
    CHECK(clReleaseMemObject(buffer));
    sem_post(&called_back);
}

static void one_round(const Rig *rig, cl_command_queue own, cl_kernel kernel, cl_int round)
{
    cl_event unmapped, launched;
    cl_mem buffer = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    cl_int *mapped = map_tile(own, buffer, CL_MAP_WRITE), result;
    mapped[1] = round;
    CHECK(clEnqueueUnmapMemObject(own, buffer, mapped, 0, NULL, &unmapped));
    CHECK(clFlush(own));
    CHECK(SET_BUFFER(kernel, buffer));
    CHECK(SET_OFFSET(kernel, sizeof(cl_int)));
    CHECK(LAUNCH_AFTER(rig->queue, kernel, TILE, 1, &unmapped, &launched));
    CHECK(clFlush(rig->queue));
    CHECK(clRetainMemObject(buffer));
    CHECK(clSetEventCallback(launched, CL_COMPLETE, release_buffer, buffer));
    CHECK(clEnqueueReadBuffer(own, buffer, CL_TRUE, sizeof result, sizeof result, &result, 1, &launched, NULL));
    EXPECT(result == round + 1);
    CHECK(clReleaseEvent(unmapped));
    CHECK(clReleaseEvent(launched));
    CHECK(clReleaseMemObject(buffer));
}

static void *work(void *data)
{
    const Rig *rig = data;
    cl_command_queue own = clCreateCommandQueue(rig->context, rig->device, 0, NULL);
    cl_kernel kernel = kernel_named(rig, "tile");
    for (cl_int round = 0; round < ROUNDS; round++)
        one_round(rig, own, kernel, round);
    CHECK(clReleaseKernel(kernel));
    CHECK(clReleaseCommandQueue(own));
    return NULL;
}

SCENARIO(threads)
{
    pthread_t workers[THREADS];
    sem_init(&called_back, 0, 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&workers[i], NULL, work, rig));
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(workers[i], NULL));
    for (int i = 0; i < THREADS * ROUNDS; i++)
        sem_wait(&called_back);
}

/* Enough unawaited launches for the shim to retire them from a callback of its own. */
SCENARIO(long_queue)
{
    cl_int first;
    CHECK(SET_BUFFER(rig->plain, rig->values));
    for (int i = 0; i < 10000; i++)
        CHECK(LAUNCH(rig->queue, rig->plain));
    CHECK(clEnqueueReadBuffer(rig->queue, rig->values, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL));
    EXPECT(first == 10000);
}
