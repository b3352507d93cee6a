#ifndef SPACE
#define SPACE __global
#endif

float4 second(SPACE const float4 *table)
{
    return table[1] + table[0].x;
}

__kernel void any_space(__global float4 *p)
{
#ifdef FROM_TILE
    __local float4 tile[2];
    tile[0] = tile[1] = 1;
    p[0] = second(tile);
#else
    p[0] = second(p);
#endif
}

__kernel void unknown_macro(__global float4 *p)
{
    CLEAR(p[0]);
}

#ifndef BIAS
#define BIAS 1
#endif

__kernel void macro_operand(__global float4 *p)
{
    p[0] -= BIAS;
}

__kernel void address_sized(__global uchar *p)
{
    *(__global size_t *)p = 1;
}

#define ENABLE_HALF _Pragma("OPENCL EXTENSION cl_khr_fp16 : enable")
ENABLE_HALF

__kernel void halves(__global half8 *p)
{
    p[0] = 1;
}
