// Local memory that is set after a buffer is not that buffer's offset.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_ENABLE_EXCEPTIONS
#include <CL/opencl.hpp>

#include "fixture.h"

static const char text[] = R"(kernel void add(global int *data, local int *scratch, int step)
{
    scratch[0] = step;
    data[get_global_id(0)] += scratch[0];
})";

int main(int argc, char **argv)
{
    struct fixture fixture;
    fixture_open(&fixture, argc, argv);
    cl::CommandQueue queue(fixture.queue, true);
    cl::Buffer all(fixture.all, true);
    cl::KernelFunctor<cl::Buffer, cl::LocalSpaceArg, cl_int> add(cl::Program(build_text(fixture.context, text, "")), "add");
    cl_buffer_region region = {fixture.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl::Buffer part = all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    add(cl::EnqueueArgs(queue, cl::NDRange(PART), cl::NDRange(1)), part, cl::Local(sizeof(cl_int)), 5);
    fixture_expect(&fixture, fixture.first, PART, 1, 5);
    return fixture_verdict(&fixture);
}
