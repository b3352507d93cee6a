#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "rig.h"

#include <variant>

template <class... F> struct Overloaded : F... {
    using F::operator()...;
};
template <class... F> Overloaded(F...) -> Overloaded<F...>;

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::Buffer all(rig.all, true);
    cl::Kernel add(cl::Program(rig.program, true), "add");
    cl::CommandQueue queue(rig.queue, true);
    cl_buffer_region region = {rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    std::vector<std::variant<cl_int, cl::Buffer>> arguments{all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region), 5};
    cl_uint index = 0;
    for (auto &argument : arguments)
        std::visit(Overloaded{[&](cl_int value) { add.setArg(index++, value); },
                              [&](const cl::Buffer &buffer) { add.setArg(index++, buffer); }}, argument);
    queue.enqueueNDRangeKernel(add, cl::NullRange, PART);
    rig_expect(&rig, rig.first, PART, 5);
    return rig_close(&rig);
}
