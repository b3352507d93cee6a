__kernel void quads(__global float4 *v)
{
    v[0] += v[1];
    v[1].xyz = v[2].zyx;
    v[2].yz = 7;
    v[3] = fract(v[3] / 4, &v[4]);
}

__kernel void triples(__global float3 *v)
{
    v[1].xy = v[2].yz + v[1].zx;
}

__kernel void wide(__global float8 *v)
{
    v[1] = v[0].s76543210;
}

__kernel void small(__global uchar *bytes)
{
    ((__global uchar16 *)bytes)[1] = ((__global uchar16 *)bytes)[2];
    ((__global ushort8 *)bytes)[3] += (ushort)1;
    *(__global uint *)bytes = 5;
}
