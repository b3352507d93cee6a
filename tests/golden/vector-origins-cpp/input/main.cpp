#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>

static const char *source = R"(
__kernel void proven(__global float4 *v)
{
    v[0] = 1;
}
__kernel void unproven(__global float4 *v)
{
    v[0] = 1;
}
)";

template <typename T> static T round_down(T value, T unit)
{
    return value - value % unit;
}

int main(int argc, char **)
{
    cl::Program program(source, true);
    cl::CommandQueue queue = cl::CommandQueue::getDefault();
    cl::Buffer parent(CL_MEM_READ_WRITE, 8192);
    const size_t bytes = argc * sizeof(float);
    const size_t align = cl::Device::getDefault().getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8;

    cl::Kernel proven(program, "proven"), unproven(program, "unproven");
    cl_buffer_region page{std::min<size_t>(round_down(bytes, align), 4096), 64};
    cl::Buffer first = parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &page);
    proven.setArg(0, first);
    queue.enqueueNDRangeKernel(proven, cl::NullRange, cl::NDRange(1));

    cl_buffer_region rest{std::max(bytes, align), 64};
    cl::Buffer second = parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &rest);
    unproven.setArg(0, second);
    queue.enqueueNDRangeKernel(unproven, cl::NullRange, cl::NDRange(1));
    return queue.finish();
}
