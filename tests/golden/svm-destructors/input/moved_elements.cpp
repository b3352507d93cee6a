/* Nor do those that a loop moves out. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
#include <vector>

struct Drained {
    Drained(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Drained(Drained &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Drained() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    std::vector<Drained> kept;
    {
        std::vector<Drained> in;
        in.emplace_back(f.context);
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in[0].p, f.want, 64, 0, NULL, NULL));
        for (Drained &each : in)
            kept.push_back(std::move(each));
    }
    return clFinish(f.queue);
}
