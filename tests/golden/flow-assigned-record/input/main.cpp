// Assigning a description copies it: the first sub-buffer reaches an image, and the second reaches nothing.
#include "fixture.h"

static const cl_buffer_region REGION = {0, 512};
static const cl_image_format FORMAT = {CL_R, CL_SIGNED_INT32};

int main(int argc, char **argv)
{
    static struct fixture f, g;
    fixture_open(&f, argc, argv);
    cl_mem own = clCreateBuffer(f.context, 0, 1024, nullptr, nullptr);
    cl_image_desc first = {}, used, second = {}, unused;
    first.buffer = clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    used = first;
    g.all = clCreateImage(f.context, 0, &FORMAT, &used, nullptr, nullptr);

    second.buffer = clCreateSubBuffer(own, 0, CL_BUFFER_CREATE_TYPE_REGION, &REGION, nullptr);
    unused = second;
    return clReleaseMemObject(unused.buffer) | clReleaseMemObject(g.all);
}
