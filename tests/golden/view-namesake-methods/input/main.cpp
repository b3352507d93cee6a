#include "rig.h"

struct CountingApi {
    int calls = 0;
    cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
    {
        calls++;
        return ::clSetKernelArg(kernel, index, size, value);
    }
    template <class T> void set(cl_kernel kernel, cl_uint index, const T &value)
    {
        CHECK(clSetKernelArg(kernel, index, sizeof value, &value));
    }
};

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl_kernel kernel = clCreateKernel(rig.program, "add", nullptr);
    cl_buffer_region region = {rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    CountingApi api;
    api.set(kernel, 0, part);
    api.set(kernel, 1, 5);
    size_t items = PART;
    CHECK(clEnqueueNDRangeKernel(rig.queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
    rig_expect(&rig, rig.first, PART, 5);
    return rig_close(&rig) || api.calls != 2;
}
