// A library's function is not the C library's for having the same name.
#include "fixture.h"

namespace pool {
void free(cl_mem memory);
}

static cl_mem carve(cl_mem all, const cl_buffer_region &region)
{
    return clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

int main(int argc, char **argv)
{
    static struct fixture f;
    fixture_open(&f, argc, argv);
    cl_kernel add = clCreateKernel(build_file(f.context, "ops.cl", ""), "add", NULL);
    cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_int term = 5;
    CHECK(clSetKernelArg(add, 1, sizeof term, &term));
    cl_mem part = carve(f.all, region);
    CHECK(clSetKernelArg(add, 0, sizeof part, &part));
    launch(f.queue, add, PART);
    pool::free(part);
    return fixture_verdict(&f);
}
