/* The elements end with their vector. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
#include <vector>

struct Element {
    Element(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Element(Element &&o) : context(o.context), p(o.p) { o.p = nullptr; }
    ~Element() { if (p) clSVMFree(context, p); }
    cl_context context;
    int *p;
};

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    {
        std::vector<Element> in;
        in.emplace_back(f.context);
        CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, in[0].p, f.want, 64, 0, NULL, NULL));
    }
    return clFinish(f.queue);
}
