#ifndef ITEM
#define ITEM float
#endif

#ifdef ACME
#define GROUPS __attribute__((reqd_work_group_size(4, 1, 1)))
#endif

#ifdef ACME
GROUPS
#endif
__kernel void led(__global float8 *v)
{
    v[get_global_id(0)] = 1;
}

#ifdef SCALED
__kernel void either(__global int16 *v, int scale)
#else
__kernel void either(__global int16 *v)
#endif
{
    v[0] = 2;
}

__kernel void optional(__global float *v)
{
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
    ((__global double4 *)v)[0] = 3;
#endif
#if __OPENCL_VERSION__ >= 200
    ((__global float2 *)v)[1] = 4;
#elif __OPENCL_C_VERSION__ < CL_VERSION_1_2
    ((__global float2 *)v)[2] = 5;
#endif
#if __OPENCL_C_VERSION__ >= CL_VERSION_2_0
    void (^put)(int) = ^(int i) { ((__global float2 *)v)[i] = 6; };
    put(3);
#endif
}

/* Nothing shows that ITEM is a number, so it may be a struct. */
__kernel void copy(__global ITEM *v)
{
    v[0] = v[1];
}
