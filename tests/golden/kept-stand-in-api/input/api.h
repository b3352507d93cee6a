/* Without OpenCL, the same calls compile against these stand-ins. */
#ifndef API_H
#define API_H

#include "config.h"

#if WITH_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#else
#include <stddef.h>

typedef struct _cl_mem *cl_mem;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct {
    size_t origin, size;
} cl_buffer_region;
enum { CL_BUFFER_CREATE_TYPE_REGION, CL_TRUE };

cl_mem clCreateSubBuffer(cl_mem, int, int, const void *, int *);
int clEnqueueReadBuffer(cl_command_queue, cl_mem, int, size_t, size_t, void *, unsigned, const void *, void *);
int clEnqueueUnmapMemObject(cl_command_queue, cl_mem, void *, unsigned, const void *, void *);
#endif

#endif
