#include "shared.h"

#if __OPENCL_VERSION__ >= 110
__kernel void add(__global int *data, amount step)
{
    add_quad(data + 4 * get_global_id(0), step);
}
#endif
