/* The copy that is still queued uses the other element. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *bufs[2];
    for (int i = 0; i < 2; i++)
        bufs[i] = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, bufs[0], f.want, 64, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, bufs[1], bufs[0], 64, 0, NULL, NULL));
    clFinish(f.queue);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, f.want, bufs[1], 64, 0, NULL, NULL));
    clSVMFree(f.context, bufs[0]);
    clFinish(f.queue);
    clSVMFree(f.context, bufs[1]);
    return 0;
}
