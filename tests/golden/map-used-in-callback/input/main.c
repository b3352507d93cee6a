/* A map is complete in its own event's callback, but not in that of another command. */
#include "fixture.h"

#include <semaphore.h>

static int *mapped;
static sem_t done;

static void CL_CALLBACK after_map(cl_event event, cl_int status, void *first)
{
    (void)event, (void)status;
    *(int *)first = mapped[0];
    sem_post(&done);
}

static void CL_CALLBACK after_marker(cl_event event, cl_int status, void *first)
{
    (void)event, (void)status;
    *(int *)first = mapped[1];
    sem_post(&done);
}

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_event earlier, map;
    int first, second;
    sem_init(&done, 0, 0);
    CHECK(clEnqueueMarkerWithWaitList(f.queue, 0, NULL, &earlier));
    mapped = clEnqueueMapBuffer(f.queue, f.all, CL_FALSE, CL_MAP_READ, 0, 64, 0, NULL, &map, NULL);
    if (argc > 2)
        CHECK(clSetEventCallback(earlier, CL_COMPLETE, after_marker, &second));
    CHECK(clSetEventCallback(map, CL_COMPLETE, after_map, &first));
    CHECK(clFlush(f.queue));
    sem_wait(&done);
    CHECK(clEnqueueUnmapMemObject(f.queue, f.all, mapped, 0, NULL, NULL));
    return first;
}
