#include "rig.h"

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl_int err, amount = 5;
    size_t items = PART;
    cl_kernel kernel = clCreateKernel(rig.program, "add", &err);
    cl_buffer_region region = {rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    cl_mem parts[] = {part};
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &parts[0]));
    CHECK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
    CHECK(clSetKernelArg(kernel, 2, sizeof part, &part));
    CHECK(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    clReleaseMemObject(part);
    rig_expect(&rig, rig.first, PART, amount);
    return rig_close(&rig);
}
