#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_kernel kernel = clCreateKernel(build_file(f.context, "add.cl", argc > 2 ? argv[2] : ""), "add", NULL);

    /* More than constant memory holds. */
    static cl_int numbers[1 << 22];
    numbers[f.first] = 5;
    cl_mem tables = clCreateBuffer(f.context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL);
    cl_buffer_region region = {f.first * sizeof(cl_int), 64};
    cl_mem plain = clCreateSubBuffer(tables, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof plain, &plain));
    cl_mem named = clCreateSubBuffer(tables, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 1, sizeof named, &named));

    cl_mem spare = clCreateBuffer(f.context, CL_MEM_COPY_HOST_PTR, 4096, numbers + 4096, NULL);
    cl_buffer_region row = {argc > 2 ? f.first * sizeof(cl_int) : 0, 64};
    cl_mem cast = clCreateSubBuffer(spare, 0, CL_BUFFER_CREATE_TYPE_REGION, &row, NULL);
    CHECK(clSetKernelArg(kernel, 2, sizeof cast, &cast));
    cl_mem zeros = clCreateBuffer(f.context, CL_MEM_COPY_HOST_PTR, 4096, numbers + 4096, NULL);
    cl_mem hidden = clCreateSubBuffer(zeros, 0, CL_BUFFER_CREATE_TYPE_REGION, &row, NULL);
    CHECK(clSetKernelArg(kernel, 3, sizeof hidden, &hidden));

    CHECK(clSetKernelArg(kernel, 4, sizeof f.all, &f.all));
    launch(f.queue, kernel, 1);
    fixture_expect(&f, 0, 1, 1, 14);
    return fixture_verdict(&f);
}
