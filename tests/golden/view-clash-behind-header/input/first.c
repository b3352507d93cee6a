#include "launch.h"

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "first.cl");
    cl_long amount = 5;
    size_t items = PART;
    cl_kernel kernel = clCreateKernel(rig.program, "add", NULL);
    set_buffer(kernel, 0, cut(&rig));
    CHECK(clSetKernelArg(kernel, 1, sizeof amount, &amount));
    CHECK(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    rig_expect(&rig, rig.first, PART, 5);
    return rig_close(&rig);
}
