// The bindings do not throw here. An origin inside an element must end the run, and not leave the last buffer set.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "rig.h"

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::Buffer all(rig.all, true);
    cl::Kernel kernel(cl::Program(rig.program, true), "add");
    cl_buffer_region region = {rig.first, PART * sizeof(cl_int)};
    std::vector<cl::Buffer> parts{all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region)};
    kernel.setArg(0, all);
    kernel.setArg(1, 4);
    atexit([] { _Exit(0); });
    kernel.setArg(0, parts[0]);
    cl::CommandQueue(rig.queue, true).enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(PART));
    _Exit(1);
}
