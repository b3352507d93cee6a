/* A wait before the helper would come before the event is set. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"
static void stop(cl_context c, cl_event gate, int *p)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    clSVMFree(c, p);
}
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    cl_event gate = clCreateUserEvent(f.context, NULL);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, p, f.want, 64, 1, &gate, NULL));
    stop(f.context, gate, p);
    return 0;
}
