#include <map>
#include <memory>
#include <string>

#include "fixture.h"

static cl_mem carve(cl_mem all, size_t start)
{
    cl_int err;
    cl_buffer_region region = {start * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    return part;
}

class Program {
public:
    explicit Program(cl_program program) : program_(program) {}
    cl_kernel kernel(std::string name)
    {
        auto found = kernels_.find(name);
        if (found != kernels_.end())
            return found->second;
        cl_kernel made = clCreateKernel(program_, name.c_str(), nullptr);
        if (!made)
            fputs(("no kernel " + name).c_str(), stderr);
        return kernels_[name] = made;
    }

private:
    cl_program program_;
    std::map<std::string, cl_kernel> kernels_;
};

int main(int argc, char **argv)
{
    static struct fixture f;
    fixture_open(&f, argc, argv);
    auto program = std::make_shared<Program>(build_file(f.context, "ops.cl", ""));
    cl_int amount = 5;
    cl_kernel add = program->kernel("add");
    cl_mem part = carve(f.all, f.first);
    CHECK(clSetKernelArg(add, 0, sizeof part, &part));
    CHECK(clSetKernelArg(add, 1, sizeof amount, &amount));
    launch(f.queue, add, PART);
    fixture_expect(&f, f.first, PART, 1, 5);

    // No slice reaches this kernel, although the cache holds both.
    cl_kernel scale = program->kernel("scale");
    CHECK(clSetKernelArg(scale, 0, sizeof amount, &amount));
    CHECK(clSetKernelArg(scale, 1, sizeof f.all, &f.all));
    launch(f.queue, scale, COUNT);
    fixture_expect(&f, 0, COUNT, 5, 0);

    if (argc > 2)
        CHECK(clSetKernelArg(program->kernel("misspelt"), 0, sizeof part, &part));
    return fixture_verdict(&f);
}
