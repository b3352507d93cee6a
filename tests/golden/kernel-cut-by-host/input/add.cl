//-- clearing
__kernel void clear(__global int *data)
{
    data[get_global_id(0)] = 0;
}
//-- adding
__kernel void add(__global int *data, int step)
{
    if (get_global_id(0) < 8)
        ((__global int8 *)data)[get_global_id(0)] += step;
}
