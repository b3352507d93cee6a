#include "setup.h"

#include <stdarg.h>

enum { CELLS = 1024, TILE = 64 };

static cl_int one = 1, cells[CELLS];
static cl_command_queue queue;

static void run(cl_kernel kernel)
{
    size_t items = TILE;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

struct argument {
    size_t size;
    const void *value;
};

static void launch(cl_kernel kernel, int count, ...)
{
    va_list list;
    va_start(list, count);
    for (int i = 0; i < count; i++) {
        size_t size = va_arg(list, size_t);
        CHECK(clSetKernelArg(kernel, i, size, va_arg(list, void *)));
    }
    va_end(list);
    run(kernel);
}

static void launch_to_zero(cl_kernel kernel, ...)
{
    va_list list;
    va_start(list, kernel);
    cl_uint index = 0;
    for (size_t size; (size = va_arg(list, size_t));) {
        void *value = va_arg(list, void *);
        CHECK(clSetKernelArg(kernel, index++, size, value));
    }
    va_end(list);
    run(kernel);
}

static void launch_table(cl_kernel kernel, const struct argument *table)
{
    for (cl_uint i = 0; table[i].size; i++)
        CHECK(clSetKernelArg(kernel, i, table[i].size, table[i].value));
    run(kernel);
}

static void set_list(cl_kernel kernel, va_list list)
{
    cl_uint index = 0;
    for (size_t size; (size = va_arg(list, size_t));) {
        void *value = va_arg(list, void *);
        CHECK(clSetKernelArg(kernel, index++, size, value));
    }
}

static void launch_list(cl_kernel kernel, ...)
{
    va_list list;
    va_start(list, kernel);
    set_list(kernel, list);
    va_end(list);
    run(kernel);
}

static void tile(cl_kernel kernel, cl_mem all)
{
    cl_buffer_region region = {TILE * sizeof(cl_int), TILE * sizeof(cl_int)};
    cl_ulong tile_offset = region.origin;
    CHECK(clSetKernelArg(kernel, 0, sizeof all, &all));
    CHECK(clSetKernelArg(kernel, 2, sizeof(cl_ulong), &tile_offset));
    CHECK(clSetKernelArg(kernel, 1, sizeof one, &one));
    run(kernel);
}

static void with_offsets(cl_kernel kernel, cl_mem all)
{
    cl_ulong start = 0;
    struct argument table[] = {{sizeof all, &all}, {sizeof one, &one}, {sizeof start, &start}, {0, NULL}};
    launch(kernel, 3, sizeof all, &all, sizeof one, &one, sizeof start, &start);
    launch_to_zero(kernel, sizeof all, &all, sizeof one, &one, sizeof start, &start, (size_t)0);
    launch_table(kernel, table);
    CHECK(clSetKernelArg(kernel, 2, sizeof start, &start));
    launch(kernel, 2, sizeof all, &all, sizeof one, &one);
}

#define ARGUMENT(value) {sizeof(value), &(value)}

static void spelled_otherwise(cl_kernel kernel, cl_mem all)
{
    cl_ulong start = 0, starts[2] = {0};
    struct argument table[] = {ARGUMENT(all), ARGUMENT(one), ARGUMENT(start), {0, NULL}};
    launch_table(kernel, table);
    launch_list(kernel, sizeof all, &all, sizeof one, &one, sizeof start, &start, (size_t)0);
    launch_to_zero(kernel, sizeof all, &all, sizeof one, &one, sizeof *starts, starts + 1, (size_t)0);
}

int main(void)
{
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(build_file(context, "add.cl", ""), "add", NULL);
    cl_mem all = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells, NULL);
    tile(kernel, all);
    with_offsets(kernel, all);
    spelled_otherwise(kernel, all);
    CHECK(clEnqueueReadBuffer(queue, all, CL_TRUE, 0, sizeof cells, cells, 0, NULL, NULL));
    return cells[0] != 7 || cells[TILE] != 1;
}
