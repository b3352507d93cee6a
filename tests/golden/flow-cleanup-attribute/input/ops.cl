__kernel void add(__global int *values, int term)
{
    values[get_global_id(0)] += term;
}

__kernel void scale(int factor, __global int *values)
{
    values[get_global_id(0)] *= factor;
}
