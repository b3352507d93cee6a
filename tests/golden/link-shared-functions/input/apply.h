/* `apply` reads the same in every file that includes this, and still launches that file's kernel. */
#include "rig.h"

static inline cl_kernel own_kernel(struct rig *rig)
{
    return clCreateKernel(rig->program, KERNEL, NULL);
}

static inline void apply(struct rig *rig, cl_mem data)
{
    const size_t items = PART;
    cl_kernel kernel = own_kernel(rig);
    CHECK(clSetKernelArg(kernel, 0, sizeof data, &data));
    CHECK(clEnqueueNDRangeKernel(rig->queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
    clReleaseKernel(kernel);
}
