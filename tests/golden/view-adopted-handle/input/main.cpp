#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include "rig.h"

static cl_mem slice(cl_mem whole, size_t start)
{
    cl_int err;
    cl_buffer_region region = {start * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    return part;
}

template <typename T>
struct Box {
    T held;
    const T &get() const { return held; }
};

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::CommandQueue queue(rig.queue, true);
    cl::Kernel kernel(cl::Program(rig.program, true), "add");
    cl::Buffer all(rig.all, true);
    std::vector<std::pair<cl::Buffer, cl_int>> work;
    work.emplace_back(cl::Buffer(slice(all(), rig.first)), 4);
    work.push_back(std::make_pair(all, 2));
    for (auto &[buffer, amount] : work) {
        Box<cl::Buffer> box{buffer};
        kernel.setArg(0, box.get());
        kernel.setArg<cl_int>(1, amount);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(PART));
#ifdef VERIFY
        cl_int word;
        queue.enqueueReadBuffer(box.get(), CL_TRUE, 0, sizeof word, &word);
#endif
    }
    rig_expect(&rig, rig.first, PART, 4);
    rig_expect(&rig, 0, PART, 2);
    return rig_close(&rig);
}
