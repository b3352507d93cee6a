__kernel void add(__global int *data, int step);

__kernel void add(__global int *data_raw, int step, const ulong data_offset)
{
    __global int *data = (__global int *)((__global char *)data_raw + data_offset);
    data[get_global_id(0)] += step;
}

__kernel void add_one(__global int *data)
{
    add(data, 1);
}
