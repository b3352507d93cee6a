#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

template <typename T> void scale(cl_command_queue queue, cl_program program, cl_mem values, T factor);
