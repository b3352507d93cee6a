#include "cell.h"

kernel void uses(global cell *a)
{
    a->value = 0;
}
