/* The second half is still mapped after the first unmap. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
    CHECK(clEnqueueSVMMap(f.queue, CL_TRUE, CL_MAP_WRITE, p, 32, 0, NULL, NULL));
    CHECK(clEnqueueSVMMap(f.queue, CL_TRUE, CL_MAP_WRITE, p + 8, 32, 0, NULL, NULL));
    p[0] = 1;
    CHECK(clEnqueueSVMUnmap(f.queue, p, 0, NULL, NULL));
    p[8] = 1;
    CHECK(clEnqueueSVMUnmap(f.queue, p + 8, 0, NULL, NULL));
    return clFinish(f.queue);
}
