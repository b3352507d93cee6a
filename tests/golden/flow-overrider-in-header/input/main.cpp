#include "stage.h"

int main(int argc, char **argv)
{
    static rig r;
    rig_open(&r, argc, argv, "add.cl");
    cl_kernel kernel = clCreateKernel(r.program, "add", NULL);
    cl_buffer_region region = {r.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(r.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    size_t items = PART;
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    CHECK(clEnqueueNDRangeKernel(r.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    Reader reader;
    feed(reader, r.queue, part);
    rig_expect(&r, r.first, PART, 1);
    return rig_close(&r) || reader.first != r.want[r.first];
}
