/* So does that of what a std::unique_ptr holds. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
struct Held {
    Held(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Held(Held &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Held() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    auto in = std::make_unique<Held>(f.context);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in->p, f.want, 64, 0, NULL, NULL));
    return 0;
}
