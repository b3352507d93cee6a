/* With an argument of 1 the unmap fails, and the program must see that error and no other. */
#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture fixture;
    cl_int err, step = 5;
    fixture_open(&fixture, argc, argv);
    cl_command_queue other = clCreateCommandQueue(fixture.context, first_device(), 0, &err);
    cl_kernel kernel = clCreateKernel(build_file(fixture.context, "add.cl", ""), "add", NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof fixture.all, &fixture.all));
    cl_int *cells = clEnqueueMapBuffer(fixture.queue, fixture.all, CL_TRUE, CL_MAP_WRITE, 0, 8, 0, NULL, NULL, &err);
    cells[0] = 0;
    err = clEnqueueUnmapMemObject(fixture.queue, fixture.all, cells + fixture.first, 0, NULL, NULL) |
          clSetKernelArg(kernel, 1, sizeof step, &step);
    if (err != CL_SUCCESS)
        return err != CL_INVALID_VALUE;
    launch(other, kernel, PART);
    CHECK(clFinish(other));
    fixture_expect(&fixture, 0, PART, 1, step);
    return fixture_verdict(&fixture);
}
