#include "setup.h"

enum { CELLS = 1024, TILE = 64 };

static cl_int one = 1, cells[CELLS];
static cl_command_queue queue;

static void run(cl_kernel kernel)
{
    size_t items = TILE;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

static cl_mem clm_retain_region(cl_mem whole, cl_mem_flags use, const cl_buffer_region *part, cl_int *verdict)
{
    *verdict = use || !part ? CL_INVALID_VALUE : clRetainMemObject(whole);
    return *verdict == CL_SUCCESS ? whole : NULL;
}

struct job {
    cl_mem buffer;
    size_t start;
};

static cl_int read_cell(cl_mem buffer, size_t start)
{
    cl_int cell;
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, start, sizeof cell, &cell, 0, NULL, NULL));
    return cell;
}

static cl_int read_cells(cl_mem buffer, size_t start, int count)
{
    return count ? read_cells(buffer, start + sizeof(cl_int), count - 1) + read_cell(buffer, start) : 0;
}

static void give(cl_mem buffer, size_t start, cl_mem *given, size_t *given_start)
{
    *given = buffer;
    *given_start = start;
}

static void trace(const char *format, ...)
{
    (void)format;
}

static cl_int pass_on(cl_mem all, size_t first)
{
    cl_int err;
    cl_buffer_region region = {first * sizeof(cl_int), TILE * sizeof(cl_int)};
    cl_mem tile = clm_retain_region(all, 0, &region, &err), buffers[2];
    size_t tile_offset = region.origin, starts[2];
    const cl_buffer_region *current = &region;
    trace("tile %p", (void *)tile);
    buffers[0] = tile;
    starts[0] = tile_offset;
    give(tile, tile_offset, &buffers[1], &starts[1]);
    cl_int sum = read_cells(tile, tile_offset, 2) + read_cell(tile, current->origin) + read_cell(buffers[1], starts[1]);
    clReleaseMemObject(tile);
    return sum;
}

static cl_int use_tile(cl_kernel kernel, cl_mem all, size_t first)
{
    cl_int err, sum = 0;
    cl_buffer_region region = {first * sizeof(cl_int), TILE * sizeof(cl_int)};
    cl_mem tile = clm_retain_region(all, 0, &region, &err);
    cl_ulong tile_offset = region.origin;
    if (!tile)
        return err;
    CHECK(clSetKernelArg(kernel, 0, sizeof tile, &tile));
    CHECK(clSetKernelArg(kernel, 2, sizeof(cl_ulong), &tile_offset));
    CHECK(clSetKernelArg(kernel, 1, sizeof one, &one));
    run(kernel);

    size_t second = tile_offset + sizeof(cl_int);
    cl_mem same = tile;
    cl_context context;
    struct job job;
    job.buffer = tile;
    job.start = region.origin;
    CHECK(clEnqueueReadBuffer(queue, tile, CL_TRUE, (first + 1) * sizeof(cl_int), sizeof sum, &sum, 0, NULL, NULL));
    CHECK(clEnqueueCopyBuffer(queue, tile, all, second, 0, sizeof(cl_int), 0, NULL, NULL));
    CHECK(clGetMemObjectInfo(tile, CL_MEM_CONTEXT, sizeof context, &context, NULL));
    sum += read_cell(same, second) + read_cell(job.buffer, job.start);
    clReleaseMemObject(tile);
    return sum;
}

int main(void)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(build_file(context, "add.cl", ""), "add", NULL);
    cl_mem all = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells, NULL);
    cl_int sum = use_tile(kernel, all, 3);
    CHECK(clEnqueueReadBuffer(queue, all, CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL));
    return sum != 3 || pass_on(all, 3) != 4 || cells[0] != 1;
}
