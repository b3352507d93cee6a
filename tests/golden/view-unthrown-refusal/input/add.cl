__kernel void add(__global int *values, int amount)
{
    values[get_global_id(0)] += amount;
}
