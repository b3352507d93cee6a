#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <memory>
#include <vector>

#include "setup.h"

constexpr size_t kCells = 1024, kTile = 64, kCell = sizeof(cl_int);

template <typename T> void set(cl::Kernel &kernel, cl_uint index, const T &value)
{
    CHECK(kernel.setArg(index, value));
}

template <typename... Values> void set_all(cl::Kernel &kernel, const Values &...values)
{
    cl_uint index = 0;
    (kernel.setArg(index++, values), ...);
}

inline void set_from(cl::Kernel &, cl_uint) {}

template <typename T, typename... Rest>
void set_from(cl::Kernel &kernel, cl_uint index, const T &value, const Rest &...rest)
{
    CHECK(kernel.setArg(index, value));
    set_from(kernel, index + 1, rest...);
}

class Sheet
{
public:
    Sheet(const cl::Context &context, std::vector<cl_int> &cells)
        : queue_(context), kernel_(cl::Program(build_file(context(), "add.cl", "")), "add"),
          cells_(std::make_unique<cl::Buffer>(context, CL_MEM_COPY_HOST_PTR, kCells * kCell, cells.data()))
    {
        kernel_.setArg(1, 1);
    }

    cl_int with_status(size_t first)
    {
        cl_int err;
        cl_buffer_region region;
        region = {first * kCell, kTile * kCell};
        auto tile = cells_->createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &err);
        if (err != CL_SUCCESS)
        {
            return err;
        }
        if (first < kCells)
            err = kernel_.setArg(0, tile);
        return err == CL_SUCCESS ? launch(kTile) : err;
    }

    void with_template(size_t first)
    {
        cl::Buffer tile;
        const cl_buffer_region region{first * kCell, kTile * kCell};
        tile = cells_->createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
        set(kernel_, 0, tile);
        set_from(kernel_, 0, tile, 1);
        CHECK(launch(kTile));
    }

    void with_rect(size_t first, cl_int *corner)
    {
        const cl_buffer_region region{first * kCell, kTile * kCell};
        cl::Buffer tile = cells_->createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
        const cl::array<size_t, 3> origin{7 * kCell, 7, 0}, zero{0, 0, 0}, one{kCell, 1, 1};
        CHECK(queue_.enqueueReadBufferRect(tile, CL_TRUE, origin, zero, one, 8 * kCell, 0, 0, 0, corner));
    }

    cl_int with_jump(size_t first)
    {
        cl_int err;
        cl_mem tile;
        cl_buffer_region regions[1] = {{first * kCell, kTile * kCell}};
        if ((err = queue_.finish()) != CL_SUCCESS)
            goto done;
        tile = clCreateSubBuffer((*cells_)(), 0, CL_BUFFER_CREATE_TYPE_REGION, &regions[0], &err);
        if (err != CL_SUCCESS)
            goto done;
        err = clSetKernelArg(kernel_(), 0, sizeof tile, &tile);
        err |= launch(kTile);
        clReleaseMemObject(tile);
    done:
        return err;
    }

    void whole(std::vector<cl_int> &cells)
    {
        kernel_.setArg(0, *cells_);
        CHECK(launch(kCells));
        set_all(kernel_, *cells_, 1);
        CHECK(launch(kCells));
        CHECK(queue_.enqueueReadBuffer(*cells_, CL_TRUE, 0, kCells * kCell, cells.data()));
    }

private:
    cl_int launch(size_t items) { return queue_.enqueueNDRangeKernel(kernel_, cl::NullRange, cl::NDRange(items)); }

    cl::CommandQueue queue_;
    cl::Kernel kernel_;
    std::unique_ptr<cl::Buffer> cells_;
};

int main(int argc, char **argv)
{
    size_t first = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    std::vector<cl_int> cells(kCells), want(kCells);
    for (size_t i = 0; i < kCells; i++)
        want[i] = i >= first && i < first + kTile ? 5 : 2;

    Sheet sheet(cl::Context(cl::Device(first_device())), cells);
    cl_int corner = 0;
    CHECK(sheet.with_status(first));
    sheet.with_template(first);
    sheet.with_rect(first, &corner);
    CHECK(corner - 2);
    CHECK(sheet.with_jump(first));
    sheet.whole(cells);
    return verdict(cells.data(), want.data(), kCells * kCell);
}
