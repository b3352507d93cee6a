/* One that is copied does not. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
#include <vector>

struct Copied {
    Copied(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Copied(Copied &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Copied() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    std::shared_ptr<Copied> kept;
    {
        auto in = std::make_shared<Copied>(f.context);
        kept = in;
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in->p, f.want, 64, 0, NULL, NULL));
    }
    return clFinish(f.queue);
}
