__kernel void in_bytes(__global float4 *data, ulong start)
{
    data = (__global float4 *)((__global char *)data + start);
    data[get_global_id(0)] = 1;
}

__kernel void in_quads(__global float *data, int quad)
{
    *(__global float4 *)(data + 4 * quad) = 2;
}

/* The configuration does not name this one, so it is only counted. */
__kernel void unpaired(__global float *data, int first)
{
    *(__global float4 *)(data + first) = 3;
}
