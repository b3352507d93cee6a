/* One thread would unmap what another still writes. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    int *p = clSVMAlloc(f.context, CL_MEM_READ_WRITE, 64, 0);
#pragma omp parallel
    {
        p[argc] = 1;
    }
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_TRUE, f.want, p, 64, 0, NULL, NULL));
    return 0;
}
