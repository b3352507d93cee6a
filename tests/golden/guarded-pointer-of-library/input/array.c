/* The library's users may set `moved` too. That is a doubt, and no use that needs a real sub-buffer. */
#include "array.h"

static struct array moved(struct array array, size_t first)
{
    cl_buffer_region region = {first * sizeof(cl_int), 256};
    array.part = clCreateSubBuffer(array.whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    return array;
}

struct array array_new(cl_mem whole, struct array (*other)(struct array, size_t))
{
    return (struct array){whole, whole, other ? other : moved};
}

void array_add(cl_context context, struct array array, size_t first)
{
    cl_kernel kernel = clCreateKernel(build_file(context, "add.cl", ""), "add", NULL);
    array = array.moved(array.moved(array, 0), first);
    CHECK(clSetKernelArg(kernel, 0, sizeof array.part, &array.part));
}
