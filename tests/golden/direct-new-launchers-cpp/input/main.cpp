#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "setup.h"

#include <vector>

struct Argument {
    size_t size;
    const void *value;
};

static void run(cl::Kernel &kernel)
{
    cl::CommandQueue::getDefault().enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(64));
}

static void launch(cl::Kernel &kernel, const std::vector<Argument> &arguments)
{
    for (cl_uint i = 0; i < arguments.size(); i++)
        kernel.setArg(i, arguments[i].size, arguments[i].value);
    run(kernel);
}

template <typename... Values> static void launch_all(cl::Kernel &kernel, const Values &...values)
{
    cl_uint index = 0;
    int statuses[] = {kernel.setArg(index++, values)...};
    CHECK(statuses[0]);
    run(kernel);
}

static void right(cl::Kernel &kernel, cl::Buffer &all, cl_ulong amount, cl_ulong start)
{
    launch(kernel, {{sizeof(cl_mem), &all()}, {sizeof amount, &amount}, {sizeof start, &start}});
    launch_all(kernel, all, amount, start);
}

static void wrong(cl::Kernel &kernel, cl::Buffer &all, cl_ulong amount)
{
    std::vector<Argument> arguments;
    arguments.push_back({sizeof(cl_mem), &all()});
    arguments.push_back({sizeof amount, &amount});
    launch(kernel, arguments);
    launch_all(kernel, all, amount);
}

static void counted(cl::Kernel &kernel, const std::vector<cl::Buffer> &buffers, cl_ulong amount)
{
    cl_uint index = 0;
    for (const cl::Buffer &buffer : buffers)
        kernel.setArg(index++, buffer);
    kernel.setArg(index, amount);
    run(kernel);
}

int main()
{
    cl::Kernel kernel(cl::Program(build_file(cl::Context::getDefault()(), "add.cl", "")), "add");
    cl::Buffer all(CL_MEM_READ_WRITE, 4096);
    cl_buffer_region region = {256, 256};
    cl_ulong tile_offset = region.origin;
    kernel.setArg(0, all);
    kernel.setArg(2, tile_offset);
    kernel.setArg(1, cl_ulong(1));
    run(kernel);
    wrong(kernel, all, 1);
    counted(kernel, {all}, 1);
    right(kernel, all, 1, 0);
}
