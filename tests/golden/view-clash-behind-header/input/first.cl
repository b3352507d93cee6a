__kernel void add(__global int *x, long amount)
{
    x[get_global_id(0)] += amount;
}
