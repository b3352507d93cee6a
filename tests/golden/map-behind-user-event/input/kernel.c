/* The kernel starts only after the unmap. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_kernel k = clCreateKernel(build_text(f.context, "kernel void k(global int *a) { a[0] = 1; }", ""), "k", NULL);
    clSetKernelArg(k, 0, sizeof f.all, &f.all);
    cl_event go = clCreateUserEvent(f.context, NULL);
    int *p = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 64, 0, NULL, NULL, NULL);
    cl_command_queue other = clCreateCommandQueueWithProperties(f.context, first_device(), NULL, NULL);
    clEnqueueBarrierWithWaitList(other, 1, &go, NULL);
    launch(other, k, 1);
    p[0] = 1;
    clEnqueueUnmapMemObject(f.queue, f.all, p, 0, NULL, NULL);
    clFinish(f.queue);
    clSetUserEventStatus(go, CL_COMPLETE);
    clFinish(other);
    return 0;
}
