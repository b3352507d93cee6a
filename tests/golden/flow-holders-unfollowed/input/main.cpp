// Holders that are filled where no pointer shows which one is meant: in a callback, and through a captured `this`.
#include "fixture.h"

#include <algorithm>
#include <vector>

static fixture f;

static cl_mem cut()
{
    cl_buffer_region region = {f.first * sizeof(cl_int), PART * sizeof(cl_int)};
    return clCreateSubBuffer(f.all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

struct Row {
    cl_mem memory;
};

struct Lazy {
    cl_mem memory;
    void fill()
    {
        [this] { memory = cut(); }();
    }
};

int main(int argc, char **argv)
{
    fixture_open(&f, argc, argv);
    cl_program program = build_file(f.context, "ops.cl", "");
    cl_kernel add = clCreateKernel(program, "add", nullptr), scale = clCreateKernel(program, "scale", nullptr);
    const cl_int two = 2;
    std::vector<Row> rows(1);
    std::for_each(rows.begin(), rows.end(), [](Row &row) { row.memory = cut(); });
    const Row first = rows[0];
    CHECK(clSetKernelArg(add, 0, sizeof(cl_mem), &first.memory));
    CHECK(clSetKernelArg(add, 1, sizeof two, &two));
    launch(f.queue, add, PART);
    Lazy lazy;
    lazy.fill();
    CHECK(clSetKernelArg(scale, 0, sizeof two, &two));
    CHECK(clSetKernelArg(scale, 1, sizeof(cl_mem), &lazy.memory));
    launch(f.queue, scale, PART);
    fixture_expect(&f, f.first, PART, two, two * two);
    return fixture_verdict(&f);
}
