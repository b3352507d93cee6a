/* A std::shared_ptr that is never copied ends its object. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
#include <vector>

struct Sole {
    Sole(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Sole(Sole &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Sole() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    {
        auto in = std::make_shared<Sole>(f.context);
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in->p, f.want, 64, 0, NULL, NULL));
    }
    return clFinish(f.queue);
}
