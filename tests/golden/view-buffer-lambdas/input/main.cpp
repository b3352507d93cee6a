#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>
#include <algorithm>
#include <functional>
#include <utility>
#include "rig.h"

struct Job {
    cl::Buffer input, spare;
    cl_int amount;
};

template <typename... Args>
void bind(cl::Kernel &kernel, Args &&...args)
{
    cl_uint index = 0;
    (kernel.setArg(index++, std::forward<Args>(args)), ...);
}

static void cut(cl::Buffer &whole, size_t start, cl::Buffer &out)
{
    cl_buffer_region region{start * sizeof(cl_int), PART * sizeof(cl_int)};
    out = whole.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::CommandQueue queue(rig.queue, true);
    cl::Kernel kernel(cl::Program(rig.program, true), "add");
    cl::Buffer all(rig.all, true);
    std::vector<Job> jobs;
    for (cl_int i = 0; i < 3; i++) {
        cl::Buffer part;
        cut(all, rig.first + i * PART, part);
        jobs.push_back({std::move(part), all, i + 1});
        rig_expect(&rig, rig.first + i * PART, PART, i + 1);
    }
    std::function<void(const cl::Buffer &, cl_int)> run = [&](const cl::Buffer &values, cl_int amount) {
        bind(kernel, values, amount);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(PART));
    };
    std::for_each(jobs.begin(), jobs.end(), [&](Job &job) { run(job.input, job.amount); });
    std::swap(jobs[0].input, jobs[0].spare);
    run(jobs[0].input, 9);
    rig_expect(&rig, 0, PART, 9);
    std::vector<cl_int> back(PART);
    cl::copy(queue, jobs[1].input, back.begin(), back.end());
    CHECK(back[0] != rig.want[rig.first + PART]);
    auto *mapped = static_cast<cl_int *>(queue.enqueueMapBuffer(jobs[2].input, CL_TRUE, CL_MAP_WRITE | CL_MAP_READ, 0, 4));
    *mapped += 100;
    queue.enqueueUnmapMemObject(jobs[2].input, mapped);
    queue.finish();
    rig_expect(&rig, rig.first + 2 * PART, 1, 100);
    return rig_close(&rig);
}
