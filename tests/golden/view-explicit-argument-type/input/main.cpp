#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "rig.h"

struct Tensor {
    cl::Buffer data;
    operator const cl::Buffer &() const { return data; }
};

int main(int argc, char **argv)
{
    rig r;
    rig_open(&r, argc, argv, "add.cl");
    cl::Buffer all(r.all, true);
    cl::Kernel add(cl::Program(r.program, true), "add");
    cl_buffer_region region = {r.first * sizeof(cl_int), PART * sizeof(cl_int)};
    Tensor part;
    part.data = all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    CHECK(add.setArg<cl::Buffer>(0, part));
    CHECK(add.setArg<cl::Buffer>(1, {}));
    CHECK(cl::CommandQueue(r.queue, true).enqueueNDRangeKernel(add, cl::NullRange, cl::NDRange(PART)));
    rig_expect(&r, r.first, PART, 1);
    return rig_close(&r);
}
