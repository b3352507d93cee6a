#ifndef TABLE
#define TABLE __global const
#endif

__kernel void add(__global int *data, TABLE int *table)
{
    data[get_global_id(0)] += table[1];
}
