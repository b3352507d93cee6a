#include "rig.h"

cl_mem cut(cl_mem whole, size_t first, size_t count);
cl_int give(cl_kernel kernel, cl_mem part);

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "add.cl");
    cl_int amount = 5;
    size_t items = PART;
    cl_kernel kernel = clCreateKernel(rig.program, "add", NULL);
    cl_mem part = cut(rig.all, rig.first, PART);
    CHECK(give(kernel, part));
    CHECK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
    CHECK(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    clReleaseMemObject(part);
    rig_expect(&rig, rig.first, PART, amount);
    return rig_close(&rig);
}
