/* The first map ends with its block, so the second overlaps nothing. A probe for an argument is no error either. */
#include "fixture.h"

static struct fixture fixture;

static void unmap(cl_int **cells)
{
    clEnqueueUnmapMemObject(fixture.queue, fixture.all, *cells, 0, NULL, NULL);
}

int main(int argc, char **argv)
{
    fixture_open(&fixture, argc, argv);
    {
        __attribute__((cleanup(unmap))) cl_int *cells =
            clEnqueueMapBuffer(fixture.queue, fixture.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
        cells[0] = 7;
    }
    cl_int *again = clEnqueueMapBuffer(fixture.queue, fixture.all, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, NULL, NULL, NULL);
    again[0] = 0;
    unmap(&again);

    cl_kernel kernel = clCreateKernel(build_text(fixture.context, "__kernel void idle(__global int *data) {}", ""), "idle", NULL);
    cl_ulong count = 1;
    CHECK(clSetKernelArg(kernel, 0, sizeof fixture.all, &fixture.all));
    cl_int status = clSetKernelArg(kernel, 1, sizeof count, &count);
    printf("optional count: %d\n", status);
    return status != CL_INVALID_ARG_INDEX || fixture_verdict(&fixture);
}
