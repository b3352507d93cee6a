#include "../rows/rows.h"

int main(int argc, char **argv)
{
    static struct fixture fixture;
    fixture_open(&fixture, argc, argv);
    cl_kernel kernel = clCreateKernel(build_file(fixture.context, "twice.cl", ""), "twice", NULL);
    cl_mem part = carve(fixture.all, fixture.first);
    struct job job = {kernel, part};
    CHECK(clSetKernelArg(job.kernel, 0, sizeof part, &job.part));
    launch(fixture.queue, kernel, PART);
    fixture_expect(&fixture, fixture.first, PART, 2, 0);
    return fixture_verdict(&fixture);
}
