#include "steps.h"

__kernel void pasted(__global int *cells)
{
    JOIN(STORE_, 4)(cells)
}
