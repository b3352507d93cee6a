#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "rig.h"

struct Add : cl::Kernel {
    explicit Add(const cl::Program &program) : cl::Kernel(program, "add") {}
    void bind(const cl::Buffer &data, cl_int step)
    {
        setArg(0, data);
        setArg(1, step);
    }
};

// Not the default queue, which the free functions of the same names use.
struct Queue : cl::CommandQueue {
    explicit Queue(cl_command_queue queue) : cl::CommandQueue(queue, true) {}
    cl_int front(const cl::Buffer &data) const
    {
        cl_int value;
        enqueueReadBuffer(data, CL_TRUE, 0, sizeof value, &value);
        return value;
    }
};

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::Buffer all(rig.all, true);
    Add add(cl::Program(rig.program, true));
    Queue queue(rig.queue);
    cl_buffer_region region = {rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    std::vector<cl::Buffer> parts;
    parts.push_back(all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region));
    add.bind(parts[0], 5);
    queue.enqueueNDRangeKernel(add, cl::NullRange, PART);
    rig_expect(&rig, rig.first, PART, 5);
    bool is_right = queue.front(parts[0]) == rig.want[rig.first] && parts[0] == parts.back() && !(all == parts[0]);
    return rig_close(&rig) || !is_right;
}
