#include "tiles.hpp"

void Tiles::cut(const std::string &name, size_t start)
{
    cl_buffer_region region{start * sizeof(cl_int), PART * sizeof(cl_int)};
    tiles_[name] = all_.createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

const Tile &Tiles::named(const std::string &name) const { return tiles_.find(name)->second; }

std::shared_ptr<cl::Buffer> Tiles::share(const std::string &name) const
{
    return std::make_shared<cl::Buffer>(named(name));
}

void add(cl::CommandQueue *queue, cl::Kernel &kernel, const cl::Buffer &values, cl_int amount)
{
    kernel.setArg(0, values);
    kernel.setArg(1, amount);
    queue->enqueueNDRangeKernel(kernel, cl::NullRange, values.getInfo<CL_MEM_SIZE>() / sizeof(cl_int));
}
