/* Both programs launch through this header, and each has its own kernel named `add`. */
#include "rig.h"

static inline cl_mem cut(struct rig *rig)
{
    cl_buffer_region region = {rig->first * sizeof(cl_int), PART * sizeof(cl_int)};
    return clCreateSubBuffer(rig->all, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static inline void set_buffer(cl_kernel kernel, cl_uint position, cl_mem buffer)
{
    CHECK(clSetKernelArg(kernel, position, sizeof buffer, &buffer));
}
