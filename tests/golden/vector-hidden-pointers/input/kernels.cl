__kernel void in_array(__global float *p)
{
    ulong addresses[2];
    addresses[0] = (ulong)p;
    *(__global float4 *)addresses[0] = 1;
}

__kernel void through_builtin(__global float *p)
{
    *(__global float4 *)min((ulong)p, (ulong)(p + 4)) = 1;
}

__kernel void in_lanes(__global float *p)
{
    ulong2 addresses = 0;
    addresses.y = (ulong)p;
    *(__global float4 *)addresses.y = 1;
}

__kernel void named_like_ours(__global float *p)
{
    __global float4 *clm_grid = (__global float4 *)p;
    clm_grid[0] = 1;
}
