/* Nor does one that a lambda holds. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <functional>
#include <memory>
#include <vector>

struct Captured {
    Captured(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Captured(Captured &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Captured() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    std::function<int *()> later;
    {
        auto in = std::make_shared<Captured>(f.context);
        later = [=] { return in->p; };
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in->p, f.want, 64, 0, NULL, NULL));
    }
    return clFinish(f.queue);
}
