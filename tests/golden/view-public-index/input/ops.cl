__kernel void add(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}
