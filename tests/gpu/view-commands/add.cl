__kernel void add(__global int *values, ulong amount)
{
    ((__global int4 *)values)[get_global_id(0)] += (int)amount;
}
