__kernel void by_macro(__global float4 *v)
{
    v[0] = v[1];
}

__kernel void by_shift(__global float4 *v)
{
    v[0] = v[1];
}

__kernel void by_constant(__global float4 *v)
{
    v[0] = v[1];
}

__kernel void by_distance(__global float4 *v)
{
    v[0] = v[1];
}

__kernel void proven_in_both(__global float4 *v)
{
    v[0] = v[1];
}

__kernel void by_variable(__global float4 *v)
{
    v[0] = v[1];
}

__kernel void by_type(__global float4 *v)
{
    v[0] = v[1];
}

__kernel void proven_by_types(__global float4 *v)
{
    v[0] = v[1];
}
