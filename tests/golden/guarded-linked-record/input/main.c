#include "setup.h"

static cl_program compile(cl_context context, const char *path)
{
    char *text = calloc(1, 1 << 16);
    FILE *file = fopen(path, "rb");
    if (!file || !fread(text, 1, (1 << 16) - 1, file))
        exit(1);
    fclose(file);
    cl_program program = clCreateProgramWithSource(context, 1, (const char **)&text, NULL, NULL);
    CHECK(clCompileProgram(program, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    free(text);
    return program;
}

static cl_program link_both(cl_context context)
{
    cl_program parts[2] = {compile(context, "twice.cl"), compile(context, "scale.cl")};
    return clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL);
}

int main(int argc, char **argv)
{
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0, items = 4;
    float got[128], want[128];
    for (size_t i = 0; i < 128; i++) {
        got[i] = (float)i;
        want[i] = i >= first && i < first + 32 ? 2.0f * i : i;
    }
    cl_int err;
    cl_device_id device = first_device();
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(link_both(context), "twice", NULL);
    cl_mem all = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof got, got, NULL);

    cl_buffer_region region = {first * sizeof(float), 32 * sizeof(float)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    CHECK(clReleaseMemObject(part));
    CHECK(clEnqueueReadBuffer(queue, all, CL_TRUE, 0, sizeof got, got, 0, NULL, NULL));
    return verdict(got, want, sizeof got);
}
