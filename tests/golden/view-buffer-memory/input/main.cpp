#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include "rig.h"

static cl::Buffer cut(cl::Buffer &whole, size_t start)
{
    cl_buffer_region region{start * sizeof(cl_int), PART * sizeof(cl_int)};
    return whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static void run(cl::CommandQueue &queue, cl::Kernel &kernel, const std::vector<cl::Memory> &objects)
{
    cl_uint i = 0;
    for (const cl::Memory &object : objects)
        kernel.setArg(i++, object);
    kernel.setArg(i, 4);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(PART));
}

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::CommandQueue queue(rig.queue, true);
    cl::Kernel kernel(cl::Program(rig.program, true), "add");
    cl::Buffer all(rig.all, true);
    std::vector<cl::Buffer> parts{cut(all, rig.first)};
    run(queue, kernel, {parts[0]});
    queue.enqueueMigrateMemObjects({parts[0]}, 0);
    rig_expect(&rig, rig.first, PART, 4);
    return rig_close(&rig);
}
