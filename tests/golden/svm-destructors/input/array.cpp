/* And with their array. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
#include <vector>

struct Cell {
    Cell(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Cell(Cell &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Cell() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    {
        Cell in[2] = {f.context, f.context};
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in[1].p, f.want, 64, 0, NULL, NULL));
    }
    return clFinish(f.queue);
}
