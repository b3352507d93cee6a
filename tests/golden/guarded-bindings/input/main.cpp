#include "rig.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <map>
#include <memory>

#define KERNEL(name) cl::Kernel(program, #name)

struct Stage {
    Stage(const cl::Program &program, const char *name) : kernel(program, name) {}
    cl::Kernel kernel;
};

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::CommandQueue queue(rig.queue, true);
    cl::Program program(rig.program, true);
    cl::Buffer all(rig.all, true);

    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
    cl::Kernel declared(program, "add");
    kernels.push_back(declared);
    kernels.push_back(cl::Kernel(program, "add"));
    kernels.push_back(KERNEL(add));
    kernels.push_back(Stage(program, "add").kernel);
    kernels.push_back(*std::make_shared<cl::Kernel>(program, "add"));
    kernels.emplace_back(program, "add");
    std::map<int, cl::Kernel> numbered;
    numbered.try_emplace(1, program, "add");
    kernels.push_back(numbered[1]);

    std::vector<cl::Buffer> parts;
    for (cl::Kernel &kernel : kernels) {
        size_t start = rig.first + parts.size() * PART;
        cl_buffer_region region{start * sizeof(cl_int), PART * sizeof(cl_int)};
        parts.push_back(all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region));
        kernel.setArg(0, parts.back());
        kernel.setArg(1, 5);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(PART));
        rig_expect(&rig, start, PART, 5);
    }
    return rig_close(&rig);
}
