// Counts and keys lie beside the handles here. None of them is a handle, so nothing is kept.
#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "fixture.h"

static void run(struct fixture *f, cl_kernel kernel, cl_mem part)
{
    CHECK(clSetKernelArg(kernel, 0, sizeof part, &part));
    launch(f->queue, kernel, PART);
    fixture_expect(f, f->first, PART, 1, 1);
}

int main(int argc, char **argv)
{
    static struct fixture f;
    fixture_open(&f, argc, argv);
    cl_program program = build_file(f.context, "ops.cl", "");
    cl_kernel add = clCreateKernel(program, "add", nullptr);
    size_t count = strtoul("1", nullptr, 10);

    std::vector<cl_mem> parts(count);
    std::generate(parts.begin(), parts.end(), [] {
        cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
        return clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    });
    srand(parts.size() + std::distance(parts.begin(), parts.end()));

    auto *allocated = static_cast<cl_kernel *>(calloc(count, sizeof(cl_kernel)));
    auto *made = new cl_kernel[count];
    std::vector<cl_kernel> sized(count);
    std::map<std::string, cl_kernel> named;
    allocated[0] = made[0] = sized[0] = add;
    named.emplace("add, float", add);
    named.insert({std::to_string(count), add});
    run(&f, allocated[0], parts[0]);
    run(&f, made[0], parts[0]);
    run(&f, sized[0], parts[0]);
    run(&f, named.at("add, float"), parts[0]);

    void (*release)(cl_mem) = [](cl_mem part) { clReleaseMemObject(part); };
    release(parts[0]);
    free(allocated);
    delete[] made;
    return fixture_verdict(&f);
}
