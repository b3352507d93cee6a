#include "rows.h"

int main(int argc, char **argv)
{
    static struct fixture fixture;
    fixture_open(&fixture, argc, argv);
    cl_kernel kernel = clCreateKernel(build_file(fixture.context, "twice.cl", ""), "twice", NULL);
    run_part(fixture.queue, kernel, fixture.all, fixture.first);
    fixture_expect(&fixture, fixture.first, PART, 2, 0);
    return fixture_verdict(&fixture);
}
