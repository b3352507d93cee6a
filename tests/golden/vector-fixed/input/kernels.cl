__kernel void counter(__global uchar *bytes)
{
    atomic_inc((volatile __global int *)bytes);
    ((__global int *)bytes)[1] = 1;
    ((__global int4 *)bytes)[1] = 2;
}

__kernel void watched(__global uchar *bytes)
{
    ((volatile __global int2 *)bytes)[4] = 3;
}

typedef struct {
    float4 position;
    float mass;
} body;

__kernel void bodies(__global uchar *bytes)
{
    ((__global body *)bytes)[2].position = 4;
}

__kernel void hidden(__global uchar *bytes)
{
    bytes[100] = 5;
#if WIDTH * 3 == 24
    ((__global float8 *)bytes)[4] = 6;
#endif
}

__kernel void ignored(__global uchar *bytes)
{
    ((__global int4 *)bytes)[12] = 7; // clmigrate: ignore[vector-access]
}
