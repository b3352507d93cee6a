__kernel void add(__global int *data_raw, int step, const ulong data_offset)
{
    __global int *data = (__global int *)((__global char *)data_raw + data_offset);
    data[get_global_id(0)] += step;
}
