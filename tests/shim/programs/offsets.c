/* Faults of offsets, views and sub-buffers. */
#include "rig.h"

#include "protocol.h"

#include <stdlib.h>

SCENARIO(offset_never_set)
{
    CHECK(SET_BUFFER(rig->tile, rig->values));
    if (!rig->faulty)
        CHECK(SET_OFFSET(rig->tile, 0));
    LAUNCH(rig->queue, rig->tile); /* flags offset_never_set */
}

SCENARIO(whole_buffer_after_tile)
{
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(SET_OFFSET(rig->tile, 12));
    CHECK(LAUNCH(rig->queue, rig->tile));
    CHECK(LAUNCH(rig->queue, rig->tile));
    if (!rig->faulty)
        CHECK(SET_OFFSET(rig->tile, 20)); /* before the buffer, as a hand-written host may */
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(LAUNCH(rig->queue, rig->tile)); /* flags whole_buffer_after_tile */
}

SCENARIO(buffer_replaced_in_clone)
{
    cl_mem second = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(SET_OFFSET(rig->tile, 12));
    cl_kernel clone = clCloneKernel(rig->tile, NULL);
    CHECK(SET_BUFFER(clone, second));
    if (!rig->faulty)
        CHECK(SET_OFFSET(clone, 12));
    CHECK(LAUNCH(rig->queue, clone)); /* flags buffer_replaced_in_clone */
    CHECK(clFinish(rig->queue));
    clReleaseKernel(clone);
    clReleaseMemObject(second);
}

/* These launches are checked and then refused for their lack of dimensions, so no device faults. */
#define ATTEMPT(rig, kernel) clEnqueueNDRangeKernel((rig)->queue, kernel, 0, NULL, NULL, NULL, 0, NULL, NULL)

SCENARIO(offset_past_end)
{
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(SET_OFFSET(rig->tile, rig->faulty ? BYTES : BYTES - sizeof(cl_int)));
    ATTEMPT(rig, rig->tile); /* flags offset_past_end */
}

SCENARIO(offset_of_null_buffer)
{
    CHECK(clSetKernelArg(rig->tile, 0, sizeof(cl_mem), NULL));
    CHECK(SET_OFFSET(rig->tile, rig->faulty ? 8 : 0));
    ATTEMPT(rig, rig->tile); /* flags offset_of_null_buffer */
}

SCENARIO(offset_splits_element)
{
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(SET_OFFSET(rig->tile, rig->faulty ? 6 : 4));
    ATTEMPT(rig, rig->tile); /* flags offset_splits_element */
}

/* Its names tell nothing: the slot and an alignment of 16 come from abi.json. */
SCENARIO(offset_below_declared)
{
    cl_kernel kernel = kernel_named(rig, "renamed");
    CHECK(SET_BUFFER(kernel, rig->values));
    CHECK(SET_OFFSET(kernel, rig->faulty ? 8 : 16));
    CHECK(LAUNCH(rig->queue, kernel)); /* flags offset_below_declared */
    clReleaseKernel(kernel);
}

SCENARIO(offset_for_old_kernel)
{
    cl_kernel kernel = rig->faulty ? rig->plain : rig->tile;
    CHECK(SET_BUFFER(kernel, rig->values));
    SET_OFFSET(kernel, 4); /* flags offset_for_old_kernel */
    CHECK(LAUNCH(rig->queue, kernel));
}

/* abi.json says that `look` has gained an offset. */
SCENARIO(old_binary)
{
    size_t size;
    CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(rig->program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    cl_program cached =
        clCreateProgramWithBinary(rig->context, 1, &rig->device, &size, (const unsigned char **)&binary, NULL, NULL);
    CHECK(clBuildProgram(cached, 1, &rig->device, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(cached, rig->faulty ? "look" : "tile", NULL); /* flags old_binary */
    CHECK(clReleaseKernel(kernel));
    clReleaseProgram(cached);
    free(binary);
}

static cl_mem view_or_buffer(const Rig *rig)
{
    static cl_ulong record[64];
    return rig->faulty ? (cl_mem)((char *)record + 1) : rig->values;
}

SCENARIO(view_as_argument)
{
    cl_mem handle = view_or_buffer(rig);
    cl_kernel kernel = kernel_named(rig, "renamed");
    CHECK(SET_OFFSET(kernel, 1)); /* an odd number is no view */
    clReleaseKernel(kernel);
    SET_BUFFER(rig->plain, handle); /* flags view_as_argument */
}

SCENARIO(view_in_transfer)
{
    cl_int first;
    cl_mem handle = view_or_buffer(rig);
    clEnqueueReadBuffer(rig->queue, handle, CL_TRUE, 0, 4, &first, 0, NULL, NULL); /* flags view_in_transfer */
}

SCENARIO(parent_released_early)
{
    cl_mem parent = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    CHECK(SET_BUFFER(rig->plain, parent));
    CHECK(clRetainMemObject(parent));
    CHECK(clReleaseMemObject(parent));
    if (rig->faulty)
        CHECK(clReleaseMemObject(parent));
    ATTEMPT(rig, rig->plain); /* flags parent_released_early */
    if (!rig->faulty)
        CHECK(clReleaseMemObject(parent));
}

SCENARIO(write_past_sub_buffer)
{
    cl_mem parent = new_buffer(rig, CL_MEM_HOST_NO_ACCESS, NULL), slice = new_slice(parent, TILE_BYTES);
    size_t items = TILE + rig->faulty;
    CHECK(clEnqueueCopyBuffer(rig->queue, rig->values, parent, 0, 0, BYTES, 0, NULL, NULL));
    CHECK(SET_BUFFER(rig->plain, slice));
    CHECK(LAUNCH_AFTER(rig->queue, rig->plain, items, 0, NULL, NULL)); /* flags write_past_sub_buffer */
    clReleaseMemObject(slice);
    clReleaseMemObject(parent);
}

SCENARIO(write_past_view)
{
    cl_ulong region[2] = {12, TILE_BYTES};
    size_t items = TILE + rig->faulty;
    CHECK(SET_BUFFER(rig->tile, rig->values));
    CHECK(SET_OFFSET(rig->tile, region[0]));
    EXPECT(getenv(SHIM_VIEWS));
    CHECK(clSetKernelArg(rig->tile, VIEW_REGION_FLAG | 0, sizeof region, region));
    CHECK(LAUNCH_AFTER(rig->queue, rig->tile, items, 0, NULL, NULL)); /* flags write_past_view */
}

#define SLICE(rig, region) clCreateSubBuffer((rig)->values, 0, CL_BUFFER_CREATE_TYPE_REGION, &(region), NULL)

SCENARIO(sub_buffer_left)
{
    cl_buffer_region region = {TILE_BYTES, TILE_BYTES};
    for (int i = 0; rig->faulty && i < 5; i++)
        CHECK(clReleaseMemObject(SLICE(rig, region))); /* flags sub_buffer_left */
}

SCENARIO(origin_for_this_device)
{
    cl_buffer_region region = {rig->faulty ? 4 : TILE_BYTES, TILE_BYTES};
    cl_mem slice = SLICE(rig, region); /* flags origin_for_this_device */
    if (slice)
        clReleaseMemObject(slice);
}

SCENARIO(origin_for_stricter_device)
{
    cl_buffer_region region = {rig->faulty ? 1024 : 2048, TILE_BYTES};
    CHECK(clReleaseMemObject(SLICE(rig, region))); /* flags origin_for_stricter_device */
}
