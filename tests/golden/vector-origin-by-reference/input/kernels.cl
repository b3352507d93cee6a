__kernel void fill(__global float4 *p)
{
    p[0] = 1;
}
