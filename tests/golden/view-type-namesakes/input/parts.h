#pragma once
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

inline const cl_buffer_region REGION{4, 64};
#define BYTE_OF(part) cl::CommandQueue::getDefault().enqueueReadBuffer(part, CL_TRUE, 0, 1, &byte)
inline char byte;
