__kernel void tuned(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void general(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void step_a(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void step_b(__global int *values)
{
    values[get_global_id(0)] += 1;
}
