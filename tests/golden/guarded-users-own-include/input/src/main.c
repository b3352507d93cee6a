#include "../include/rows.h"

int main(int argc, char **argv)
{
    static struct fixture fixture;
    fixture_open(&fixture, argc, argv);
    cl_mem part = carve(fixture.all, fixture.first);
    static const cl_int zeros[PART];
    CHECK(clEnqueueWriteBuffer(fixture.queue, part, CL_TRUE, 0, sizeof zeros, zeros, 0, NULL, NULL));
    fixture_expect(&fixture, fixture.first, PART, 0, 0);
    return fixture_verdict(&fixture);
}
