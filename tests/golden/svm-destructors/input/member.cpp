/* The destructor of a member frees what the copy writes. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

struct Part {
    Part(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Part(Part &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Part() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};
struct Job { Job(cl_context c) : in(c) {} Part in; };
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    Job job(f.context);
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, job.in.p, f.want, 64, 0, NULL, NULL));
    return 0;
}
