#define CL_HPP_TARGET_OPENCL_VERSION 200
#include <CL/opencl.hpp>
#include <vector>

static const size_t BYTES = 64 * sizeof(int);

static cl::Buffer ones(cl::Context &context)
{
    std::vector<int> values(64, 1);
    return cl::Buffer(context, CL_MEM_USE_HOST_PTR, BYTES, values.data());
}

int main()
{
    cl::Context context(CL_DEVICE_TYPE_ALL);
    cl::CommandQueue queue(context);
    cl::Kernel step(cl::Program(context, "kernel void step_up(global int *a) { a[0] += 1; }", true), "step_up");

    std::vector<int> counts(64, 1);
    cl::Buffer tally(context, CL_MEM_USE_HOST_PTR, BYTES, counts.data());
    step.setArg(0, tally);
    queue.enqueueNDRangeKernel(step, cl::NullRange, 1);
    cl::copy(queue, tally, counts.begin(), counts.end());
    int sum = counts[0]; // copied back
    queue.enqueueNDRangeKernel(step, cl::NullRange, 1);
    queue.enqueueMigrateMemObjects({tally}, CL_MIGRATE_MEM_OBJECT_HOST);
    queue.finish();
    sum += counts[0]; // migrated back

    cl::Buffer dangling = ones(context);
    step.setArg(0, dangling);
    queue.enqueueNDRangeKernel(step, cl::NullRange, 1);
    queue.finish();
    return sum != 5;
}
