#define AT(p, i) (((__global float4 *)(p))[i])
#define LOAD(T, p) (*(__global const T *)(p))
#define STORE(p, i, v) ((__global float4 *)(p))[i] = (v)
#define COPY(to, from, i) to[i] = from[i]
#define PUT(T, p, x) *(__global T *)(p) = x
#define DOUBLE(x) x = x + x

__kernel void accessors(__global float *data)
{
    __global float4 *quads = (__global float4 *)data, *later = quads + 8;
    AT(data, 1) += LOAD(float2, data).xyxy;
    STORE(data, 2, 3);
    COPY(later, quads, 1);
    DOUBLE(quads[3]);
    PUT(float4, data + 40, 4);
    PUT(float2, data + 44, 5);
}

#define SCALE(width, T)                        \
    __kernel void scale_##width(__global T *v) \
    {                                          \
        v[width] *= 2;                         \
    }

SCALE(4, float4)
SCALE(2, float2)
