__kernel void add(__global int *x, int amount)
{
    x[get_global_id(0)] += amount;
}
