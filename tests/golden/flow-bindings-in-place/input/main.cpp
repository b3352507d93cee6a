#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <map>
#include <memory>

#include "fixture.h"

template <typename First, typename... Rest>
void bind(cl::Kernel &kernel, cl_uint index, const First &first, const Rest &...rest)
{
    kernel.setArg(index, first);
    if constexpr (sizeof...(rest) > 0)
        bind(kernel, index + 1, rest...);
}

int main(int argc, char **argv)
{
    static struct fixture f;
    fixture_open(&f, argc, argv);
    cl::Program program(build_file(f.context, "ops.cl", ""));
    std::map<std::string, cl::Kernel> kernels;
    kernels.emplace("add", cl::Kernel(program, "add"));
    auto scale = std::make_shared<cl::Kernel>(program, "scale");
    cl::Buffer all(f.all, true);
    cl_buffer_region region{f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl::Buffer part = all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);

    bind(kernels.at("add"), 0, part, 2);
    launch(f.queue, kernels["add"](), PART);
    scale->setArg(0, 2);
    scale->setArg(1, part);
    launch(f.queue, scale->get(), PART);
    bind(kernels["add"], 0, all, 1);
    launch(f.queue, kernels["add"](), COUNT);
    fixture_expect(&f, f.first, PART, 2, 4);
    fixture_expect(&f, 0, COUNT, 1, 1);
    return fixture_verdict(&f);
}
