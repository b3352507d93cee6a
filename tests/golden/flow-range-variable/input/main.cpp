#include "rig.h"

#include <vector>

static size_t items = PART;

int main(int argc, char **argv)
{
    static rig r;
    rig_open(&r, argc, argv, "add.cl");
    cl_kernel kernel = clCreateKernel(r.program, "add", NULL);
    cl_buffer_region region = {r.first * sizeof(cl_int), PART * sizeof(cl_int)};
    std::vector<cl_mem> parts = {clCreateSubBuffer(r.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL), NULL};
    for (cl_mem part : parts) {
        if (!part)
            part = r.all;
        cl_mem target = part;
        CHECK(clSetKernelArg(kernel, 0, sizeof target, &target));
        CHECK(clEnqueueNDRangeKernel(r.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    }
    rig_expect(&r, r.first, PART, 1);
    rig_expect(&r, 0, PART, 1);
    return rig_close(&r);
}
