/* What is returned or moved outlives its variable. */
#define CL_TARGET_OPENCL_VERSION 200
#include "fixture.h"

#include <memory>
#include <vector>

struct Svm {
    explicit Svm(cl_context c) : context(c) { p = (int *)clSVMAlloc(c, CL_MEM_READ_WRITE, 64, 0); }
    Svm(Svm &&other) : context(other.context), p(other.p) { other.p = nullptr; }
    ~Svm() { clSVMFree(context, p); }
    cl_context context;
    int *p;
};

static void fill(fixture &f, int *p)
{
    CHECK(clEnqueueSVMMemcpy(f.queue, CL_FALSE, p, f.want, 64, 0, NULL, NULL));
}

static Svm returned(fixture &f)
{
    Svm in(f.context);
    fill(f, in.p);
    return in;
}

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    std::vector<Svm> all;
    {
        Svm in(f.context);
        fill(f, in.p);
        all.push_back(std::move(in));
    }
    Svm kept = returned(f);
    return clFinish(f.queue);
}
