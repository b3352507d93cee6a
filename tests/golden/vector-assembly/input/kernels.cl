/* No type shows what these need, so the offsets must be as aligned as the sub-buffers were. */
__kernel void promised(__global float *p)
{
    vstore4((float4)(1), 0, (__global float *)__builtin_assume_aligned(p, 16));
}

__kernel void parsed(__global float *p)
{
    __asm__ volatile("prefetch.v4 [%0];" : : "r"(p));
}

__kernel void for_one_vendor(__global float *p)
{
#ifdef __NV_CL_C_VERSION
    float a, b;
    __asm__("ld.global.v2.f32 {%0, %1}, [%2];" : "=f"(a), "=f"(b) : "l"(&p[4]));
    p[0] = a + b;
#else
    p[0] = p[4] + p[5];
#endif
}
