/* The pointer moves between the map and the unmap. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    int *base = p, out[16];
    for (int i = 0; i < 16; i++)
        *p++ = i;
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, out, base, 64, 0, NULL, NULL));
    return 0;
}
