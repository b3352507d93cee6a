#define N 4
#define LOOSE 1 + 2
#define AT(p, i) ((__global float4 *)p)[i]
#define TWICE(x) ((x) * (x))
#define ALIAS TWICE
#define PAIRWISE(name, op) \
__kernel void pairwise_##name(__global int *a, __global const int *restrict b) \
{ \
    size_t i = get_global_id(0); \
    a[i] = a[i] op b[i + N]; \
}

PAIRWISE(add, +)

kernel void lanes(__global float *data, __local int scratch[])
{
    float4 v = AT(data, N + 1) + (float4)(0.0f);
    v.xy = ALIAS(v.hi).yx;
    scratch[LOOSE * 3] = as_int(v.x);
    v = (float4)(v.xy, 1, 2);
    missing(data);
}
