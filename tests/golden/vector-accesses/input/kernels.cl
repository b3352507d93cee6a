__kernel void lvalues(__global float4 *v)
{
    int i = get_global_id(0) + 1;
    v[i] = 1;
    v[i + 1] *= v[0] + 2;
    v[3] =
        (float4)(i) * 2;
    v[4] /* a comment stays */ = 5;
    v[5] = v[6] = 7;
    v[i++ + 6] += 1;
    v[(int)v[1].x + 8] = 9;
    v->x = v[2].lo.y;
    v[10][i] -= 1;
    v[11].yz = (float2)(1, 2);
    v[12].wx += 3;
    v[13].xyz = sizeof v[0];
}

typedef struct {
    __global float *data;
    int stride;
} image;

static __global float *row(image from, int y)
{
    return from.data + y * from.stride;
}

static void advance(__global const float **walker)
{
    *walker += 4;
}

__kernel void flows(__global float *data)
{
    __local float4 staged[1];
    image whole = {data, 16};
    __global const float *rows[2] = {data, data + 16}, *walker = data;
    advance(&walker);
    staged[0] = *(__global const float4 *)rows[1] + *(__global const float4 *)walker;
    *(__global float4 *)row(whole, 4) = staged[0];
    *(__global float2 *)((size_t)data + 8) = 3;
    ((__global float3 *)data)[get_global_id(0) + 20] = 4;
}

__kernel void caller(__global float *data)
{
    lvalues((__global float4 *)(data + 64));
}
