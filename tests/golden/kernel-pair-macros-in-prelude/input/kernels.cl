__kernel void add(__global int *CLM_EITHER(data_raw, data) CLM_ALSO(const ulong data_offset))
{
    CLM_OPENCL(__global int *data = (__global int *)((__global char *)data_raw + data_offset);)
    data[0] += 1;
}

__kernel void clear(__global int *data)
{
    data[0] = 0;
}
