/* Calls that the driver refuses, a table that does not fit its kernel, and a command that waits for the host. */
#include "slices.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

SCENARIO(flags_beyond_parent)
{
    cl_mem parent = new_buffer(rig, CL_MEM_READ_ONLY, NULL);
    cl_mem_flags flags = rig->faulty ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
    const cl_buffer_region region = {0, TILE_BYTES};
    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_mem part = clCreateSubBuffer(parent, flags, type, &region, NULL); /* flags flags_beyond_parent */
    if (part)
        clReleaseMemObject(part);
    clReleaseMemObject(parent);
}

/* The query is a probe, and no finding. */
SCENARIO(read_past_end)
{
    cl_int host[2];
    size_t from = BYTES - (rig->faulty ? 4 : 8), unused;
    EXPECT(clGetImageInfo(rig->values, CL_IMAGE_WIDTH, 1, &unused, NULL) != CL_SUCCESS);
    clEnqueueReadBuffer(rig->queue, rig->values, CL_TRUE, from, 8, host, 0, NULL, NULL); /* flags read_past_end */
}

/* What the support header does for a view of argument 0, with the slot that its table gives. */
SCENARIO(swapped_buffers)
{
    cl_kernel kernel =
        kernel_from(rig, "kernel void pair(global int *a_raw, global int *b_raw, ulong b_offset, ulong a_offset) {}");
    const cl_ulong region[2] = {4, TILE_BYTES};
    CHECK(SET_BUFFER(kernel, rig->values));
    CHECK(clSetKernelArg(kernel, rig->faulty ? 2 : 3, sizeof *region, region));
    CHECK(clSetKernelArg(kernel, 0x80000000u, sizeof region, region)); /* flags swapped_buffers */
    clReleaseKernel(kernel);
}

static sem_t go;

static void CL_CALLBACK wait_for_host(void *unused)
{
    (void)unused;
    sem_wait(&go);
}

SCENARIO(stalls)
{
    sem_init(&go, 0, !rig->faulty);
    clEnqueueNativeKernel(rig->queue, wait_for_host, NULL, 0, 0, NULL, NULL, 0, NULL, NULL); /* flags stalls */
    sem_post(&go);
}

/* What the support header does for a guarded creation. The variant is the origin. */
SCENARIO(guarded_creation)
{
    const cl_buffer_region region = {strtoul(rig->variant, NULL, 10), TILE_BYTES};
    clGetMemObjectInfo(rig->values, 0x80000000u, 0, NULL, NULL);
    cl_mem part = clCreateSubBuffer(rig->values, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    if (part)
        clReleaseMemObject(part);
}

/* A pool of two. The variant "unasked" has the faulty one's gap for a reason of its own. */
SCENARIO(pool_rounds_to_bits)
{
    cl_uint step = 1024;
    if (strcmp(rig->variant, "unasked") != 0)
        CHECK(clGetDeviceInfo(rig->device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof step, &step, NULL));
    step /= strcmp(rig->variant, "fixed") ? 1 : 8;
    cl_mem pool = clCreateBuffer(rig->context, CL_MEM_READ_WRITE, 2 * (size_t)step, NULL, NULL);
    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    for (cl_buffer_region region = {0, 100}; region.origin <= step; region.origin += step)
        CHECK(clReleaseMemObject(clCreateSubBuffer(pool, 0, type, &region, NULL))); /* flags pool_rounds_to_bits */
    clReleaseMemObject(pool);
}

SCENARIO(nested_sub_buffer)
{
    cl_mem outer = new_slice(rig->values, 0), parent = rig->faulty ? outer : rig->values;
    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_mem inner = clCreateSubBuffer(parent, 0, type, &(cl_buffer_region){0, 4}, NULL); /* flags nested_sub_buffer */
    if (inner)
        clReleaseMemObject(inner);
    clReleaseMemObject(outer);
}
