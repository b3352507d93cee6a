/* The event is still to be set on the path where a call has failed. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    cl_event gate = clCreateUserEvent(f.context, NULL);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, f.want, f.want + 64, 64, 1, &gate, NULL));
    cl_int err;
    clCreateBuffer(f.context, CL_MEM_READ_WRITE, 0, NULL, &err);
    if (err == CL_SUCCESS)
        clSetUserEventStatus(gate, CL_COMPLETE);
    p[0] = 1;
    if (err != CL_SUCCESS)
        clSetUserEventStatus(gate, CL_COMPLETE);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, f.want, p, 64, 0, NULL, NULL));
    return 0;
}
