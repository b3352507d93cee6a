// Nothing shows whose setArg the inactive branch calls.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "rig.h"

#ifdef _WIN32
#include <shell_host.h>
#endif

struct Command {
    void setArg(int index, const char *text);
};

static cl::Kernel adder(cl_program program, cl_int amount)
{
    cl::Kernel kernel(cl::Program(program, true), "add");
    CHECK(kernel.setArg(1, amount));
    return kernel;
}

int main(int argc, char **argv)
{
    static struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl::Kernel kernel = adder(rig.program, 4);
    cl_buffer_region region = {rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_int err;
    cl_mem parts[] = {clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err)};
    CHECK(err);
    size_t items = PART;
    CHECK(clSetKernelArg(kernel(), 0, sizeof(cl_mem), &parts[0]));
    CHECK(clEnqueueNDRangeKernel(rig.queue, kernel(), 1, NULL, &items, NULL, 0, NULL, NULL));
    rig_expect(&rig, rig.first, PART, 4);
#ifdef _WIN32
    shell_host::current<Command>().setArg(0, argv[0]);
#endif
    return rig_close(&rig);
}
