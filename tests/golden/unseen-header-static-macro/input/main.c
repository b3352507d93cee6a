#include "tile.h"

void first(struct rig *rig);

int main(int argc, char **argv)
{
    struct rig rig;
    rig_open(&rig, argc, argv, "step.cl");
    first(&rig);
    cl_int status;
    const size_t items = PART;
    cl_buffer_region region = {rig.first * sizeof(cl_int), PART * sizeof(cl_int)};
    last = clCreateSubBuffer(rig.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    CHECK(status);
    cl_kernel kernel = clCreateKernel(rig.program, "add_one", NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof last, &last));
    CHECK(clEnqueueNDRangeKernel(rig.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    rig_expect(&rig, rig.first, PART, 1);
    return rig_close(&rig);
}
