/* Those named proven_ keep their text. */
__kernel void proven_product(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_shift(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_mask(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_quotient(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_remainder(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_device(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_device_mask(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_helper(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_in_place(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_guarded(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_stepped(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_field(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_element(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_sum(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_other_call(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_halved(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_scanned(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_hidden(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_too_early(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_filled(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_next(__global float4 *v)
{
    v[0] = 1;
}

__kernel void proven_part(__global float4 *v)
{
    v[0] = 1;
}

__kernel void unproven_ragged(__global float4 *v)
{
    v[0] = 1;
}

/* The origin is a multiple of 16, so the address is as aligned as it was in the sub-buffer. */
__kernel void proven_any_index(__global float *v)
{
    *(__global float4 *)(v + get_global_id(0)) = 3;
}
