#include "rows.h"

static cl_mem carve(cl_mem all, size_t start)
{
    cl_int err;
    cl_buffer_region region = {start * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    return part;
}

int main(int argc, char **argv)
{
    static struct fixture fixture;
    fixture_open(&fixture, argc, argv);
    cl_kernel kernel = twice_kernel(fixture.context);
    cl_mem part = carve(fixture.all, fixture.first);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    launch(fixture.queue, kernel, PART);
    fixture_expect(&fixture, fixture.first, PART, 2, 0);
    return fixture_verdict(&fixture);
}
