/* A library: what its callers do, and on which queues, is not seen. */
#include "setup.h"

struct frames {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem pixels;
};

int frames_store(struct frames *frames, const void *pixels, size_t size)
{
    cl_int err;
    void *mapped = clEnqueueMapBuffer(frames->queue, frames->pixels, CL_TRUE, CL_MAP_WRITE, 0, size, 0, NULL, NULL, &err);
    if (err != CL_SUCCESS)
        goto failed;
    memcpy(mapped, pixels, size);
    err = clEnqueueUnmapMemObject(frames->queue, frames->pixels, mapped, 0, NULL, NULL);
failed:
    return err;
}

int frames_filter(struct frames *frames, size_t items)
{
    cl_int err = clSetKernelArg(frames->kernel, 0, sizeof(cl_mem), &frames->pixels);
    return err ? err : clEnqueueNDRangeKernel(frames->queue, frames->kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
}

/* The caller is given the event, and left to use it. */
int frames_unmap(struct frames *frames, void *mapped, cl_event *done)
{
    return clEnqueueUnmapMemObject(frames->queue, frames->pixels, mapped, 0, NULL, done);
}
