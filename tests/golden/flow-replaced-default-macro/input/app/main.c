#include "../lib/feed.h"

void take_first(cl_command_queue queue, cl_mem buffer)
{
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof taken[0], &taken[0], 0, NULL, NULL));
}

int main(int argc, char **argv)
{
    static struct rig r;
    rig_open(&r, argc, argv, "add.cl");
    cl_kernel kernel = clCreateKernel(r.program, "add", NULL);
    cl_buffer_region region = {r.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem first = clCreateSubBuffer(r.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    cl_mem second = clCreateSubBuffer(r.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    size_t items = PART;
    CHECK(clSetKernelArg(kernel, 0, sizeof first, &first));
    CHECK(clEnqueueNDRangeKernel(r.queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    feed(r.queue, first, second);
    rig_expect(&r, r.first, PART, 1);
    return rig_close(&r) || taken[0] != r.want[r.first];
}
