#include "fixture.h"

extern int live;

int main(int argc, char **argv)
{
    struct fixture fixture;
    cl_int err, step = 5;
    fixture_open(&fixture, argc, argv);
    cl_kernel kernel = clCreateKernel(build_file(fixture.context, "add.cl", ""), "add", NULL);
    cl_buffer_region region = {fixture.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(fixture.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    live++;
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    CHECK(clSetKernelArg(kernel, 1, sizeof step, &step));
    launch(fixture.queue, kernel, PART);
    clReleaseMemObject(part);
    fixture_expect(&fixture, fixture.first, PART, 1, step);
    return live != 0 || fixture_verdict(&fixture);
}
