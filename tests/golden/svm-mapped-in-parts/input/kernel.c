/* The kernel works on the half that is not mapped. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *q = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 4096, 0);
    cl_kernel k = clCreateKernel(build_text(f.context, "kernel void k(global int *a) { a[0] = 1; }", ""), "k", NULL);
    clSetKernelArgSVMPointer(k, 0, q + 512);
    clEnqueueSVMMap(f.queue, CL_TRUE, CL_MAP_WRITE, q, 2048, 0, NULL, NULL);
    launch(f.queue, k, 1);
    q[0] = 1;
    clEnqueueSVMUnmap(f.queue, q, 0, NULL, NULL);
    return clFinish(f.queue);
}
