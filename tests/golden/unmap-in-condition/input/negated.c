/* The event is set only if the unmap is called. */
#include "fixture.h"
int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_int err;
    cl_command_queue other = clCreateCommandQueue(f.context, first_device(), 0, &err);
    cl_event e;
    int *p = clEnqueueMapBuffer(f.queue, f.all, CL_TRUE, CL_MAP_WRITE, 0, 16, 0, NULL, NULL, &err);
    p[0] = 1;
    if (!(argc < 2 || clEnqueueUnmapMemObject(f.queue, f.all, p, 0, NULL, &e) == CL_SUCCESS))
        return 1;
    CHECK(clEnqueueReadBuffer(other, f.all, CL_TRUE, 0, 16, f.want, 0, NULL, NULL));
    return 0;
}
