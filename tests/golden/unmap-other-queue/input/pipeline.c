#include "pipeline.h"

cl_int *begin_batch(struct pipeline *pipeline)
{
    cl_int err;
    cl_int *batch = clEnqueueMapBuffer(pipeline->upload, pipeline->tally, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, BYTES,
                                       0, NULL, NULL, &err);
    CHECK(err);
    for (int i = 0; i < COUNTS; i++)
        batch[i]++;
    return batch;
}

/* The other queue can be named here. */
cl_int send_batch(struct pipeline *pipeline, cl_int *batch)
{
    return clEnqueueUnmapMemObject(pipeline->upload, pipeline->tally, batch, 0, NULL, NULL);
}

/* Here it cannot. */
void send_on(cl_command_queue queue, cl_mem buffer, cl_int *batch)
{
    CHECK(clEnqueueUnmapMemObject(queue, buffer, batch, 0, NULL, NULL));
}

void run_batch(struct pipeline *pipeline)
{
    size_t items = COUNTS;
    CHECK(clSetKernelArg(pipeline->kernel, 0, sizeof(cl_mem), &pipeline->tally));
    CHECK(clEnqueueNDRangeKernel(pipeline->compute, pipeline->kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clFinish(pipeline->compute));
}
