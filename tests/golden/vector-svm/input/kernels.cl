__kernel void whole(__global float *data)
{
    *(__global float4 *)data = 1;
}

__kernel void stepped(__global float *data)
{
    *(__global float4 *)data = 2;
}

__kernel void interior(__global float *data)
{
    *(__global float4 *)data = 3;
}

__kernel void typed(__global float4 *v)
{
    *v = 4;
}

__kernel void member(__global float *data)
{
    *(__global float4 *)data = 5;
}
