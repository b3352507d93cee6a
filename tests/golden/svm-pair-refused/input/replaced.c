/* An unmap after the last access would name a null pointer. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0), *kept = p;
    p[0] = 1;
    p = NULL;
    kept[1] = 2;
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, f.want, kept, 64, 0, NULL, NULL));
    return 0;
}
