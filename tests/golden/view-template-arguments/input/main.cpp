#include "holder.h"

int main(int argc, char **argv)
{
    struct fixture fixture;
    cl_int err;
    fixture_open(&fixture, argc, argv);
    cl_buffer_region region = {fixture.first * sizeof(cl_int), PART * sizeof(cl_int)};
    Memory part(clCreateSubBuffer(fixture.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err));
    CHECK(err);
    add(fixture, part, 5);
    fixture_expect(&fixture, fixture.first, PART, 1, 5);
    return fixture_verdict(&fixture);
}
