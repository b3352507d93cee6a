// The switch comes too late, so the bindings do not throw, and the driver refuses the null handle.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#define CL_HPP_ENABLE_EXCEPTIONS

#include <cstdlib>

int main(int, char **argv)
{
    cl::Buffer all(CL_MEM_READ_WRITE, 4096);
    cl::CommandQueue queue = cl::CommandQueue::getDefault();
    cl_int value = 0;
    cl_buffer_region region = {std::strtoul(argv[1], nullptr, 10) * sizeof value, 400};
    cl::Buffer part = all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    return queue.enqueueWriteBuffer(part, CL_TRUE, 0, sizeof value, &value) != CL_INVALID_MEM_OBJECT;
}
