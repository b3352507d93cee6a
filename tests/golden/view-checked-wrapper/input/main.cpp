#include "rig.h"

template <class Function, class... Arguments> auto checked(Function create, Arguments... arguments)
{
    cl_int err;
    auto object = create(arguments..., &err);
    CHECK(err);
    return object;
}

int main(int argc, char **argv)
{
    rig r;
    rig_open(&r, argc, argv, "add.cl");
    cl_kernel add = checked(clCreateKernel, r.program, "add");
    cl_buffer_region low = {r.first * sizeof(cl_int), PART * sizeof(cl_int)}, high = {low.origin + low.size, low.size};
    cl_mem parts[] = {checked(clCreateSubBuffer, r.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &low),
                      checked(&clCreateSubBuffer, r.all, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &high)};
    for (cl_mem part : parts) {
        size_t items = PART;
        CHECK(clSetKernelArg(add, 0, sizeof part, &part));
        CHECK(clEnqueueNDRangeKernel(r.queue, add, 1, NULL, &items, NULL, 0, NULL, NULL));
    }
    rig_expect(&r, r.first, 2 * PART, 1);
    return rig_close(&r);
}
