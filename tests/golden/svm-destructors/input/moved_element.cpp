/* An element that is moved out does not end with its vector. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
#include <vector>

struct Moved {
    Moved(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Moved(Moved &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Moved() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    std::vector<Moved> kept;
    {
        std::vector<Moved> in;
        in.emplace_back(f.context);
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in[0].p, f.want, 64, 0, NULL, NULL));
        kept.push_back(std::move(in.back()));
    }
    return clFinish(f.queue);
}
