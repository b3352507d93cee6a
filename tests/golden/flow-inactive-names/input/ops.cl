__kernel void made_fast(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void made_slow(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void defined_fast(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void defined_slow(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void named_fast(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void named_slow(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void unrelated(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void chosen_fast(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void chosen_slow(__global int *values)
{
    values[get_global_id(0)] += 1;
}

__kernel void extra(__global int *values)
{
    values[get_global_id(0)] += 1;
}
