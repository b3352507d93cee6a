/* What holds the queue is freed before the memory. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    struct lane {
        cl_command_queue queue;
    } *lane = malloc(sizeof *lane);
    lane->queue = clCreateCommandQueue(f.context, first_device(), 0, NULL);
    CHECK(clEnqueueSVMMemcpy(lane->queue, CL_FALSE, p, f.want, 64, 0, NULL, NULL));
    free(lane);
    clSVMFree(f.context, p);
    return 0;
}
