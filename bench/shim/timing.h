/* What the shim's benchmarks share. Times are in nanoseconds. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void require(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "%s: error %d\n", what, status);
    exit(EXIT_FAILURE);
}

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static inline int by_size(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static inline double median(double *times, size_t count)
{
    qsort(times, count, sizeof *times, by_size);
    return times[count / 2];
}

/* It prints the name. */
static inline cl_device_id first_device(void)
{
    cl_platform_id platform;
    cl_device_id device;
    char name[256];
    require(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    require(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "naming the device");
    puts(name);
    return device;
}

#endif
