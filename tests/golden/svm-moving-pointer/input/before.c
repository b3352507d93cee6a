/* The pointer has moved before the map. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    int *base = p, out[16];
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, base, f.want, 64, 0, NULL, NULL));
    p += 4;
    CHECK(clFinish(f.queue));
    p[0] = 1;
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, out, base, 64, 0, NULL, NULL));
    return 0;
}
