#include "steps.h"

__kernel void nested(__global int *cells)
{
    RESET(cells)
}
