// Eight at a time.
__kernel void add(__global int *data, int step)
{
    if (get_global_id(0) < 8)
        ((__global int8 *)data)[get_global_id(0)] += step;
}
