/* A flag records whether there is anything to wait for. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    int busy = 0;
    for (int i = 0; i < argc; i++) {
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, p, f.want, 64, 0, NULL, NULL));
        busy = 1;
    }
    if (busy)
        clFinish(f.queue);
    clSVMFree(f.context, p);
    return 0;
}
