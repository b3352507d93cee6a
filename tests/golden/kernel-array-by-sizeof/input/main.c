#include "fixture.h"

static const char source[] = "__kernel void add(__global int *data)\n"
                             "{\n"
                             "    data[get_global_id(0)] += STEP;\n"
                             "}\n";

static cl_program build_with_step(cl_context context, int step)
{
    char whole[sizeof source + 32];
    snprintf(whole, sizeof whole, "#define STEP %d\n%s", step, source);
    return build_text(context, whole, "");
}

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    cl_kernel kernel = clCreateKernel(build_with_step(f.context, 1), "add", NULL);

    cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    launch(f.queue, kernel, PART);
    clReleaseMemObject(part);
    fixture_expect(&f, f.first, PART, 1, 1);
    return fixture_verdict(&f);
}
