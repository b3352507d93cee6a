#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <variant>
#include "rig.h"

using Argument = std::variant<cl::Buffer, cl_int>;

static void launch(cl::CommandQueue &queue, cl::Kernel &kernel, std::initializer_list<Argument> arguments)
{
    CHECK(kernel.getInfo<CL_KERNEL_NUM_ARGS>() != arguments.size());
    cl_uint index = 0;
    for (const Argument &argument : arguments)
        std::visit([&](const auto &value) { kernel.setArg(index++, value); }, argument);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(PART));
}

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::CommandQueue queue(rig.queue, true);
    cl::Kernel kernel(cl::Program(rig.program, true), "add");
    cl::Buffer all(rig.all, true);
    cl_buffer_region region{rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    launch(queue, kernel, {all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region), 4});
    launch(queue, kernel, {all, 1});
    rig_expect(&rig, rig.first, PART, 4);
    rig_expect(&rig, 0, PART, 1);
    return rig_close(&rig);
}
