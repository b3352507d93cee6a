__kernel void add_one(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void twice(__global int *values)
{
    values[get_global_id(0)] *= 2;
}

/* No slice reaches this one. */
__kernel void negate(__global int *values)
{
    values[get_global_id(0)] *= -1;
}
