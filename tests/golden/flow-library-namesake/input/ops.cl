__kernel void add(__global int *values, int term)
{
    values[get_global_id(0)] += term;
}
