#include "fixture.h"

int main(int argc, char **argv)
{
    static char format[1 << 18], text[1 << 18];
    struct fixture fixture;
    cl_int err;
    fixture_open(&fixture, argc, argv);
    if (!fread(format, 1, sizeof format - 1, fopen("add.cl.in", "rb")))
        return 1;
    sprintf(text, format, 5);
    cl_kernel kernel = clCreateKernel(build_text(fixture.context, text, ""), "add", NULL);
    cl_buffer_region region = {fixture.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(fixture.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    launch(fixture.queue, kernel, PART / 4);
    clReleaseMemObject(part);
    fixture_expect(&fixture, fixture.first, PART, 1, 5);
    return fixture_verdict(&fixture);
}
