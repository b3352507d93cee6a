/* Only the last owner frees it. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

struct Shared {
    Shared(cl_context c) : context(c), count(new int(1)) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Shared(const Shared &o) : context(o.context), count(o.count), p(o.p) { ++*count; }
    ~Shared() { if (--*count == 0) clSVMFree(context, p); }
    cl_context context;
    int *count, *p;
};
static void upload(fixture &f, const Shared &all)
{
    Shared in = all;
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in.p, f.want, 64, 0, NULL, NULL));
}
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    Shared in(f.context);
    upload(f, in);
    clFinish(f.queue);
    return 0;
}
