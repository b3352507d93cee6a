#include "setup.h"

static const char format[] = "__kernel void add(__global %s *data, int step)\n"
                             "{\n"
                             "    data[get_global_id(0)] += step %% %d;\n"
                             "}\n";

int main(int argc, char **argv)
{
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0, items = 64;
    static cl_short values[512], want[512];
    for (size_t i = first; i < first + items; i++)
        want[i] += 5;

    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    char source[16384];
    snprintf(source, sizeof source, format, "short", 100);
    cl_program program = build_text(context, source, "");
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    cl_mem all = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    cl_int step = 5;

    cl_buffer_region region = {first * sizeof *values, items * sizeof *values};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    CHECK(clSetKernelArg(kernel, 1, sizeof step, &step));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    clReleaseMemObject(part);

    CHECK(clEnqueueReadBuffer(queue, all, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    return verdict(values, want, sizeof values);
}
