__kernel void clear(__global int *data)
{
    data[get_global_id(0)] = 0;
}

__kernel void add(__global int *data)
{
    data[get_global_id(0)] += 1;
}
