#include "steps.h"

__kernel void plain(__global int *cells)
{
    cells[0] = 0;
}
