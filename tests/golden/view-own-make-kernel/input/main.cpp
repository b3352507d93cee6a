// This make_kernel is the program's own, and no functor.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "rig.h"

template <typename Amount> static cl::Kernel make_kernel(cl_program program, Amount amount)
{
    cl::Kernel kernel(cl::Program(program, true), "add");
    CHECK(kernel.setArg(1, amount));
    return kernel;
}

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::Kernel kernel = make_kernel<cl_int>(rig.program, 4);
    cl_buffer_region region = {rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_int err;
    cl_mem parts[] = {clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err)};
    CHECK(err);
    size_t items = PART;
    CHECK(clSetKernelArg(kernel(), 0, sizeof(cl_mem), &parts[0]));
    CHECK(clEnqueueNDRangeKernel(rig.queue, kernel(), 1, NULL, &items, NULL, 0, NULL, NULL));
    rig_expect(&rig, rig.first, PART, 4);
    return rig_close(&rig);
}
