#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "fixture.h"

static cl_mem carve(cl_mem all, size_t start)
{
    cl_int err;
    cl_buffer_region region = {start * sizeof(cl_int), PART * sizeof(cl_int)};
    cl_mem part = clCreateSubBuffer(all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    return part;
}

struct Release {
    void operator()(cl_mem mem) const { clReleaseMemObject(mem); }
};

struct Tile {
    Tile(cl_mem all, size_t start) : mem(carve(all, start)) {}
    std::unique_ptr<_cl_mem, Release> mem;
};

struct Step {
    virtual ~Step() = default;
    virtual void run(cl_command_queue queue, cl_mem mem) = 0;
};

struct Add : Step {
    explicit Add(cl_kernel kernel) : kernel_(kernel) {}
    void run(cl_command_queue queue, cl_mem mem) override
    {
        CHECK(clSetKernelArg(kernel_, 0, sizeof mem, &mem));
        launch(queue, kernel_, PART);
    }
    cl_kernel kernel_;
};

static std::optional<std::tuple<int, cl_mem>> first_of(const std::unordered_map<int, cl_mem> &table)
{
    for (const auto &[number, mem] : table)
        return std::make_tuple(number, mem);
    return std::nullopt;
}

int main(int argc, char **argv)
{
    static struct fixture f;
    fixture_open(&f, argc, argv);
    cl_program program = build_file(f.context, "ops.cl", "");
    cl_kernel add = clCreateKernel(program, "add", NULL);
    cl_int term = 5;
    CHECK(clSetKernelArg(add, 1, sizeof term, &term));

    std::deque<Tile> tiles;
    tiles.emplace_back(f.all, f.first);
    std::unordered_map<int, cl_mem> table;
    table.insert({7, tiles.front().mem.get()});
    std::vector<cl_mem> chosen{std::get<1>(*first_of(table))}, copies;
    std::copy(chosen.begin(), chosen.end(), std::back_inserter(copies));

    std::unique_ptr<Step> step = std::make_unique<Add>(add);
    std::function<void(cl_mem)> submit = [&](cl_mem mem) { step->run(f.queue, mem); };
    std::for_each(copies.begin(), copies.end(), [submit](const cl_mem &mem) { submit(mem); });
    fixture_expect(&f, f.first, PART, 1, 5);
    return fixture_verdict(&f);
}
