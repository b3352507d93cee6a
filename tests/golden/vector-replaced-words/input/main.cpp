#include "fixture.h"

#include <string>

/* `int` and `int4` are only put in, and stay what they are. `int2` is looked for. */
static const char kernels[] = "__kernel void add(__global int4 *v, Whole step)\n"
                              "{\n"
                              "    v[get_global_id(0)] += step;\n"
                              "}\n"
                              "__kernel void widened(__global int2 *v)\n"
                              "{\n"
                              "    v[get_global_id(0)] += 1;\n"
                              "}\n"
                              "__kernel void cast(__global int *v)\n"
                              "{\n"
                              "    ((__global int4 *)v)[get_global_id(0)] += 1;\n"
                              "}\n";

static std::string find_replace(std::string text, const std::string &from, const std::string &to)
{
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

int main(int argc, char **argv)
{
    struct fixture fixture;
    cl_int err, step = 5;
    fixture_open(&fixture, argc, argv);
    const std::string narrow = "int2";
    const std::string text = find_replace(find_replace(kernels, "Whole", "int"), narrow, "int4");
    cl_program program = build_text(fixture.context, text.c_str(), "");
    cl_kernel add = clCreateKernel(program, "add", NULL), widened = clCreateKernel(program, "widened", NULL);
    cl_kernel cast = clCreateKernel(program, "cast", NULL);
    cl_buffer_region region = {fixture.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(fixture.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    CHECK(clSetKernelArg(add, 0, sizeof part, &part));
    CHECK(clSetKernelArg(add, 1, sizeof step, &step));
    CHECK(clSetKernelArg(widened, 0, sizeof part, &part));
    CHECK(clSetKernelArg(cast, 0, sizeof part, &part));
    launch(fixture.queue, add, PART / 4);
    launch(fixture.queue, widened, PART / 4);
    launch(fixture.queue, cast, PART / 4);
    clReleaseMemObject(part);
    fixture_expect(&fixture, fixture.first, PART, 1, step + 2);
    return fixture_verdict(&fixture);
}
