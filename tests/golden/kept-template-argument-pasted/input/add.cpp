#include "holder.h"

void add(struct fixture &fixture, Memory part, cl_int step)
{
    cl_kernel kernel = clCreateKernel(build_file(fixture.context, "add.cl", ""), "add", NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof part.handle, &part.handle));
    CHECK(clSetKernelArg(kernel, 1, sizeof step, &step));
    launch(fixture.queue, kernel, PART);
}
