#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "setup.h"

#include <algorithm>
#include <memory>

constexpr size_t COUNTS = 64, BYTES = COUNTS * sizeof(cl_int);

class Tally {
public:
    Tally(const cl::Context &context, const cl::Program &program)
        : upload_(context), compute_(context), kernel_(program, "triple"), buffer_(context, CL_MEM_READ_WRITE, BYTES)
    {
        kernel_.setArg(0, buffer_);
    }

    void set(cl_int value)
    {
        auto *counts = static_cast<cl_int *>(upload_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_WRITE, 0, BYTES));
        std::fill(counts, counts + COUNTS, value);
        upload_.enqueueUnmapMemObject(buffer_, counts);
    }

    cl_int tripled()
    {
        cl_int first = 0;
        compute_.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(COUNTS));
        compute_.enqueueReadBuffer(buffer_, CL_TRUE, 0, sizeof first, &first);
        return first;
    }

private:
    cl::CommandQueue upload_, compute_;
    cl::Kernel kernel_;
    cl::Buffer buffer_;
};

static cl_int *map_and_add_one(cl::CommandQueue &queue, const cl::Buffer &buffer)
{
    auto *counts = static_cast<cl_int *>(queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES));
    counts[0]++;
    return counts;
}

int main()
{
    cl::Context context{cl::Device(first_device())};
    cl::Program program(build_file(context(), "triple.cl", ""));
    Tally tally(context, program);
    tally.set(2);
    std::vector<cl_int> counts(COUNTS, tally.tripled());

    cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, BYTES, counts.data());
    cl::Kernel kernel(program, "triple");
    cl::KernelFunctor<cl::Buffer> triple(program, "triple");
    cl::CommandQueue queue(context), loose(context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    auto other = std::make_unique<cl::CommandQueue>(context);
    kernel.setArg(0, buffer);

    queue.enqueueUnmapMemObject(buffer, map_and_add_one(queue, buffer));
    triple(cl::EnqueueArgs(queue, cl::NDRange(COUNTS)), buffer).wait();

    cl::Event done;
    loose.enqueueUnmapMemObject(buffer, map_and_add_one(loose, buffer), nullptr, &done);
    loose.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(COUNTS));
    loose.finish();

    queue.enqueueUnmapMemObject(buffer, map_and_add_one(queue, buffer));
    other->enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(COUNTS));
    other->finish();

    // These two are in order.
    loose.enqueueUnmapMemObject(buffer, map_and_add_one(loose, buffer), nullptr, &done);
    triple(cl::EnqueueArgs(queue, done, cl::NDRange(COUNTS)), buffer);
    queue.enqueueUnmapMemObject(buffer, map_and_add_one(queue, buffer), nullptr, &done);
    std::vector<cl::Event> waits{done};
    other->enqueueReadBuffer(buffer, CL_TRUE, 0, BYTES, counts.data(), &waits);

    const cl_int want = 607;
    return verdict(counts.data(), &want, sizeof want);
}
