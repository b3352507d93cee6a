/* What one device says of itself, and what it does when tried. */
#ifndef SHIM_PROBE_H
#define SHIM_PROBE_H

#include "protocol.h"

#include <CL/cl.h>
#include <stdbool.h>

/* A trial's result is CL_SUCCESS, the first error, or one of these. */
enum { TRIAL_WRONG_DATA = 1, TRIAL_NOT_MADE = 2 };

typedef struct {
    char name[NAME_SIZE], platform[NAME_SIZE], version[NAME_SIZE], driver[NAME_SIZE];
    cl_uint alignment; /* in bytes */
    bool unified_memory, long_integers;
    cl_device_svm_capabilities svm;
    cl_int misaligned_origin;  /* of a sub-buffer at byte 1 */
    cl_int map_trip, svm_trip; /* the host writes, a kernel adds one, the host reads */
} DeviceFacts;

DeviceFacts probe_device(cl_platform_id platform, cl_device_id device);

#endif
