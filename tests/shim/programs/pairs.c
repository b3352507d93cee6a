/* Programs for `verify`. The variant says which of a pair to be, and which fault to plant. */
#include "slices.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is(const Rig *rig, const char *word)
{
    return strstr(rig->variant, word) != NULL;
}

/* The same kernel before and after its migration. */
static const char *before = "__kernel void bump(__global int *values) { values[get_global_id(0)] += 1; }";
static const char *after = "__kernel void bump(__global int *values_raw, const ulong values_offset)"
                           "{ values_raw[values_offset / 4 + get_global_id(0)] += 1; }";

static void bump_tile(const Rig *rig, cl_kernel kernel, cl_mem parent, size_t origin, size_t items)
{
    cl_mem slice = is(rig, "original") ? new_slice(parent, origin) : parent;
    CHECK(SET_BUFFER(kernel, slice));
    if (slice == parent)
        CHECK(SET_OFFSET(kernel, origin));
    CHECK(LAUNCH_AFTER(rig->queue, kernel, items, 0, NULL, NULL));
    if (slice != parent)
        CHECK(clReleaseMemObject(slice));
}

/* Only the first four tiles are ever written. With "litter" the rest differs between the two programs. */
static cl_mem half_written_parent(const Rig *rig)
{
    cl_int litter[ITEMS];
    memset(litter, is(rig, "original") ? 1 : 2, sizeof litter);
    cl_mem parent = new_buffer(rig, CL_MEM_READ_WRITE, is(rig, "litter") ? litter : NULL);
    size_t from = is(rig, "upload") ? sizeof(cl_int) : 0;
    CHECK(clEnqueueCopyBuffer(rig->queue, rig->values, parent, from, 0, 4 * TILE_BYTES, 0, NULL, NULL));
    return parent;
}

SCENARIO(tiles)
{
    cl_program program = clCreateProgramWithSource(rig->context, 1, is(rig, "original") ? &before : &after, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &rig->device, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "bump", NULL);
    cl_mem parent = half_written_parent(rig);
    for (size_t tile = 0; tile < (is(rig, "short") ? 2 : 3); tile++) {
        size_t origin = tile * TILE_BYTES + (is(rig, "odd") ? 4 : 0) + (tile == 1 && is(rig, "shifted") ? 8 : 0);
        bump_tile(rig, kernel, parent, origin, TILE + (tile == 2 && is(rig, "overrun")));
    }
    CHECK(clFinish(rig->queue));
    clReleaseMemObject(parent);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    EXPECT(!is(rig, "fails"));
}

static void store(const Rig *rig, cl_mem buffer, cl_int value)
{
    cl_kernel kernel = kernel_named(rig, "store");
    CHECK(SET_BUFFER(kernel, buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof value, &value));
    CHECK(LAUNCH(rig->queue, kernel));
    clReleaseKernel(kernel);
}

/* One buffer differs in every run. The other differs only if the variant is faulty. */
SCENARIO(noisy)
{
    cl_mem steady = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    store(rig, rig->values, (cl_int)getpid());
    store(rig, steady, rig->faulty);
    clReleaseMemObject(steady);
}

/* The variant is the factor. */
SCENARIO(reals)
{
    cl_float factor = strtof(rig->variant, NULL);
    cl_kernel kernel = kernel_named(rig, "scale");
    CHECK(SET_BUFFER(kernel, rig->values));
    CHECK(clSetKernelArg(kernel, 1, sizeof factor, &factor));
    CHECK(LAUNCH(rig->queue, kernel));
    clReleaseKernel(kernel);
}

/* Stores zeros over one tile of a new buffer, or one integer too many. */
SCENARIO(zeros)
{
    cl_mem fresh = new_buffer(rig, CL_MEM_READ_WRITE, NULL);
    cl_kernel kernel = kernel_named(rig, "store");
    CHECK(SET_BUFFER(kernel, fresh));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){0}));
    CHECK(LAUNCH_AFTER(rig->queue, kernel, TILE + rig->faulty, 0, NULL, NULL));
    cl_int last;
    CHECK(clEnqueueReadBuffer(rig->queue, fresh, CL_TRUE, BYTES - sizeof last, sizeof last, &last, 0, NULL, NULL));
    EXPECT(!is(rig, "assumed") || last == 0);
    clReleaseKernel(kernel);
    clReleaseMemObject(fresh);
}

/* Each of ten launches changes all of 16 MiB, which soon is more than a trace keeps. */
SCENARIO(large)
{
    enum { COUNT = 4 << 20, LAUNCHES = 10 };
    cl_mem buffer = clCreateBuffer(rig->context, CL_MEM_READ_WRITE, COUNT * sizeof(cl_int), NULL, NULL);
    cl_kernel kernel = kernel_named(rig, "store");
    CHECK(SET_BUFFER(kernel, buffer));
    for (cl_int i = 1; i <= LAUNCHES; i++) {
        cl_int value = i == 6 && is(rig, "noisy") ? (cl_int)getpid() << 8 : i;
        CHECK(clSetKernelArg(kernel, 1, sizeof value, &value));
        CHECK(LAUNCH_AFTER(rig->queue, kernel, i == 9 && is(rig, "short") ? COUNT - TILE : COUNT, 0, NULL, NULL));
    }
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
}

/* The variant is what a kernel writes to one row of an image. */
SCENARIO(painted)
{
    cl_kernel kernel = kernel_from(rig, "kernel void paint(write_only image2d_t image, float value)"
                                        "{ write_imagef(image, (int2)(get_global_id(0), 1), (float4)value); }");
    const cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = TILE, .image_height = 3};
    cl_mem image = clCreateImage(rig->context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL);
    cl_float value = strtof(rig->variant, NULL);
    CHECK(SET_BUFFER(kernel, image));
    CHECK(clSetKernelArg(kernel, 1, sizeof value, &value));
    CHECK(LAUNCH(rig->queue, kernel));
    clReleaseMemObject(image);
    clReleaseKernel(kernel);
}

/* A write between two launches must not be taken for the first launch's. */
SCENARIO(written_between)
{
    cl_int value = rig->faulty;
    store(rig, rig->values, 1);
    CHECK(clEnqueueWriteBuffer(rig->queue, rig->values, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    store(rig, rig->values, 1);
}
