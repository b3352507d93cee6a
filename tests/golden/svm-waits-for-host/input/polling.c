/* The kernel runs until the host tells it to stop, so a blocking map behind it would never return. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <stdatomic.h>
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    atomic_int *stop = clSVMAlloc(f.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 4, 0);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    cl_kernel serve = clCreateKernel(build_text(f.context, "kernel void serve(global atomic_int *stop) { while (!atomic_load(stop)); }", "-cl-std=CL2.0"), "serve", NULL);
    atomic_store(stop, 0);
    clSetKernelArgSVMPointer(serve, 0, stop);
    launch(f.queue, serve, 1);
    clFlush(f.queue);
    p[0] = 1;
    atomic_store(stop, 1);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, f.want, p, 64, 0, NULL, NULL));
    return 0;
}
