__kernel void add(__global int *values_raw, const ulong values_offset)
{
    __global int *values = (__global int *)((__global char *)values_raw + values_offset);
    vstore4(vload4(get_global_id(0), values) + 1, get_global_id(0), values);
}

__kernel void negate(__global CELL *values)
{
    values[get_global_id(0)] *= -1;
}
