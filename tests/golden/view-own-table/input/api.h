#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define EACH_CALL(X)                                                                                \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clCreateContext) X(clGetContextInfo)                    \
    X(clCreateCommandQueue) X(clCreateBuffer) X(clCreateSubBuffer) X(clGetMemObjectInfo)            \
    X(clRetainMemObject) X(clReleaseMemObject) X(clEnqueueReadBuffer)
#define FIELD(name) __typeof__(name) *name;

extern struct api {
    EACH_CALL(FIELD)
} api;

#undef FIELD
