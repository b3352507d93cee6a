// A function for another platform has a local that is spelled like the field. It is no method, so the view stands.
#include "plane.h"

#ifdef _WIN32
static void show()
{
    Picture *buffer = load_picture();
    display(buffer);
}
#endif

int main(int argc, char **argv)
{
    static fixture f;
    fixture_open(&f, argc, argv);
    cl_kernel add = clCreateKernel(build_file(f.context, "ops.cl", ""), "add", nullptr);
    cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    Plane plane = {clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr)};
    const cl_int two = 2;
    CHECK(clSetKernelArg(add, 0, sizeof(cl_mem), &plane.buffer));
    CHECK(clSetKernelArg(add, 1, sizeof two, &two));
    launch(f.queue, add, PART);
    fixture_expect(&f, f.first, PART, 1, two);
    return fixture_verdict(&f);
}
