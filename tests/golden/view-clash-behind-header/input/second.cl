__kernel void add(long amount, __global int *x)
{
    x[get_global_id(0)] += amount;
}
