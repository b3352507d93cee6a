/* The analysis cannot tell the buffers of one type of record apart, but the message shows the use that names this one. */
#include "fixture.h"

struct block {
    cl_mem memory;
    void *host;
};

struct stage {
    cl_command_queue queue;
    cl_kernel kernels[2];
    struct block in[2], out[2];
};

void stage_step(struct stage *stage, int turn)
{
    size_t items = COUNT;
    cl_uint next = 0;
    struct block *out = &stage->out[turn];
    CHECK(clEnqueueUnmapMemObject(stage->queue, out->memory, out->host, 0, NULL, NULL));
    struct block *in = turn ? &stage->in[0] : &stage->in[1];
    clSetKernelArg(stage->kernels[0], next++, sizeof(cl_mem), &in->memory);
    CHECK(clEnqueueNDRangeKernel(stage->queue, stage->kernels[0], 1, NULL, &items, NULL, 0, NULL, NULL));
    next = 0;
    clSetKernelArg(stage->kernels[1], next++, sizeof(cl_mem), &stage->out[turn].memory);
    CHECK(clEnqueueNDRangeKernel(stage->queue, stage->kernels[1], 1, NULL, &items, NULL, 0, NULL, NULL));
}
