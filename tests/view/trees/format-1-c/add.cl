__kernel void add(__global int *values_raw, int amount, const ulong values_offset)
{
    __global int *values = (__global int *)((__global char *)values_raw + values_offset);
    values[get_global_id(0)] += amount;
}
