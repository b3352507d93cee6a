#include "extra.h"

__kernel void add(__global int *data
#ifdef BIASED
                  , int bias
#endif
                  EXTRA)
{
    data[get_global_id(0)] += 1;
}
