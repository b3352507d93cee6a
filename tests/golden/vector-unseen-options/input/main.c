#include "fixture.h"

int main(int argc, char **argv)
{
    struct fixture f;
    fixture_open(&f, argc, argv);
    char options[256];
    snprintf(options, sizeof options, "-DT=int %s", argc > 2 ? argv[2] : "-Inarrow");
    for (char *comma; (comma = strchr(options, ','));)
        *comma = ' ';
    cl_kernel kernel = clCreateKernel(build_file(f.context, "add.cl", options), "add", NULL);
    cl_mem parts[7];
    for (cl_uint i = 0; i < 7; i++) {
        cl_buffer_region region = {(f.first + 32 * i) * sizeof(cl_int), 4 * sizeof(cl_int)};
        parts[i] = clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
        CHECK(clSetKernelArg(kernel, i, sizeof parts[i], &parts[i]));
        fixture_expect(&f, f.first + 32 * i, 4, 1, 1);
    }
    launch(f.queue, kernel, 1);
    return fixture_verdict(&f);
}
