__kernel void promised(__global float4 *v)
{
    v[0] = 1;
}

__kernel void other(__global float4 *v)
{
    v[1] = 2;
}
