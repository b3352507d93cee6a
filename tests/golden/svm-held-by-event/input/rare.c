/* A command that the table of known calls lacks holds the queue up. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"
#include <CL/cl_gl.h>
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    cl_event gate = clCreateUserEvent(f.context, NULL);
    CHECK(clEnqueueAcquireGLObjects(f.queue, 1, &f.all, 1, &gate, NULL));
    p[0] = 1;
    clSetUserEventStatus(gate, CL_COMPLETE);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, f.want, p, 64, 0, NULL, NULL));
    return 0;
}
