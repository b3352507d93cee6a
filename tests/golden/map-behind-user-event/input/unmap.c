/* The unmap starts only after the last access. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_event filled = clCreateUserEvent(f.context, NULL);
    int *p = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(f.queue, f.all, p, 1, &filled, NULL));
    p[0] = 0;
    clSetUserEventStatus(filled, CL_COMPLETE);
    return fixture_verdict(&f);
}
