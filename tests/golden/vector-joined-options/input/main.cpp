#include "fixture.h"

#include <sstream>
#include <string>

/* Options that hold only literals and numbers cannot make T a vector, so its accesses stay. */
int main(int argc, char **argv)
{
    fixture f;
    fixture_open(&f, argc, argv);
    char step[32];
    snprintf(step, sizeof step, " -DSTEP=%d", argc);
#ifdef QUIET
    strcat(step, " -w");
#endif
    std::ostringstream count;
    count << " -DCOUNT=" << PART;
    std::string options = "-DT=int -DFIRST=" + std::to_string(f.first);
    options += step + count.str();
    cl_kernel kernel = clCreateKernel(build_file(f.context, "add.cl", options.c_str()), "add", NULL);

    cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    launch(f.queue, kernel, PART);
    clReleaseMemObject(part);
    fixture_expect(&f, f.first, PART, 1, argc);
    return fixture_verdict(&f);
}
