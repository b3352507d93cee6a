#include "setup.h"

cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value);
void release(cl_mem memory);
