#include "../rows.h"

int main(int argc, char **argv)
{
    static struct fixture fixture;
    fixture_open(&fixture, argc, argv);
    cl_kernel kernel = clCreateKernel(build_file(fixture.context, "twice.cl", ""), "twice", NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof fixture.all, &fixture.all));
    launch(fixture.queue, kernel, COUNT);
    fixture_expect(&fixture, 0, COUNT, 2, 0);
    return fixture_verdict(&fixture);
}
