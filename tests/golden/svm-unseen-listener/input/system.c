/* With system SVM, a kernel may poll any memory of the host's. */
#define CL_TARGET_OPENCL_VERSION 210
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_kernel kernel = clCreateKernel(clCreateProgramWithIL(f.context, argv[0], 64, NULL), "serve", NULL);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    int *flag = calloc(1, sizeof(int));
    clSetKernelArgSVMPointer(kernel, 0, flag);
    launch(f.queue, kernel, 1);
    p[0] = 1;
    __atomic_store_n(flag, 1, __ATOMIC_SEQ_CST);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, f.want, p, 64, 0, NULL, NULL));
    return 0;
}
