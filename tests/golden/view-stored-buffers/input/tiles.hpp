#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <map>
#include <memory>
#include <string>

#include "rig.h"

using Tile = cl::Buffer;

class Tiles {
public:
    explicit Tiles(const cl::Buffer &all) : all_(all) {}
    void cut(const std::string &name, size_t start);
    const Tile &named(const std::string &name) const;
    std::shared_ptr<cl::Buffer> share(const std::string &name) const;

private:
    cl::Buffer all_;
    std::map<std::string, Tile> tiles_;
};

void add(cl::CommandQueue *queue, cl::Kernel &kernel, const cl::Buffer &, cl_int amount = 1);
