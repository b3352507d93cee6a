#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include "setup.h"

namespace tiles {

constexpr size_t kCells = 1024, kTile = 64;

static cl::CommandQueue queue;

struct Flusher {
    ~Flusher() { queue.flush(); }
};

// The only one whose handle can go.
static void parent_stays(cl::Kernel &kernel, cl::Buffer all, size_t first)
{
    cl_int err;
    const cl_buffer_region region{first * sizeof(cl_int), kTile * sizeof(cl_int)};
    cl::Buffer tile = all.createSubBuffer(0, /* kind */ CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    CHECK(kernel.setArg(0, tile));
    CHECK(queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(kTile)));
}

static void moved_from(cl::Kernel &kernel, cl::Buffer all, size_t first)
{
    cl_int err;
    const cl_buffer_region region{first * sizeof(cl_int), kTile * sizeof(cl_int)};
    cl::Buffer tile = all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    cl::Buffer moved = std::move(all);
    CHECK(kernel.setArg(0, tile));
    CHECK(queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(kTile)));
}

static void emptied_after_destructor(cl::Kernel &kernel, cl::Buffer all, size_t first)
{
    cl_int err;
    const cl_buffer_region region{first * sizeof(cl_int), kTile * sizeof(cl_int)};
    cl::Buffer tile = all.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
    CHECK(err);
    {
        Flusher flusher;
    }
    all = cl::Buffer();
    CHECK(kernel.setArg(0, tile));
    CHECK(queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(kTile)));
}

} // namespace tiles

int main(int argc, char **argv)
{
    using namespace tiles;
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    static cl_int cells[kCells], want[kCells];
    for (size_t i = first; i < first + kTile; i++)
        want[i] = 3;

    cl::Context context(CL_DEVICE_TYPE_ALL);
    queue = cl::CommandQueue(context);
    cl::Kernel kernel(cl::Program(build_file(context(), "add.cl", "")), "add");
    cl::Buffer all(context, CL_MEM_COPY_HOST_PTR, sizeof cells, cells);
    CHECK(kernel.setArg(1, 1));
    parent_stays(kernel, all, first);
    moved_from(kernel, all, first);
    emptied_after_destructor(kernel, all, first);
    CHECK(queue.enqueueReadBuffer(all, CL_TRUE, 0, sizeof cells, cells));
    queue = cl::CommandQueue();
    return verdict(cells, want, sizeof cells);
}
