__kernel void by_case(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void by_no_case(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void by_else(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void by_block(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void by_jump(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void by_constant(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void by_default(__global int *unused, __global int *values)
{
    values[get_global_id(0)] += 1;
}
