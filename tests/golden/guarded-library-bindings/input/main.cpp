#include "rig.h"

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

extern "C" void inspect(const cl::Buffer &buffer);

static void CL_CALLBACK gone(cl_mem, void *) {}

static cl::Buffer cut(cl::Buffer &all, size_t start)
{
    cl_buffer_region region{start * sizeof(cl_int), PART * sizeof(cl_int)};
    return all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::Buffer all(rig.all, true);
    std::vector<cl::Buffer> parts{cut(all, rig.first)};
    try {
        parts.push_back(cut(all, argc > 2 ? 513 : 512));
        inspect(parts[1]);
        parts[1].setDestructorCallback(gone);
    } catch (const cl::Error &error) {
        printf("caught %d\n", error.err());
    }
    if (argc > 3)
        cl::Image1DBuffer(cl::Context(rig.context, true), 0, {CL_R, CL_FLOAT}, PART, parts[1]);

    cl::Kernel kernel(cl::Program(rig.program, true), "add");
    kernel.setArg(0, parts[0]);
    kernel.setArg(1, 4);
    cl::CommandQueue(rig.queue, true).enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(PART));
    rig_expect(&rig, rig.first, PART, 4);
    return rig_close(&rig);
}
