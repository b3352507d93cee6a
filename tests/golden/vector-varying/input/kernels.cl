#define GLOBAL __global

#ifdef INTEGERS
typedef int4 quad;
#else
typedef float4 quad;
#endif

__kernel void shift(__global quad *v)
{
    __local quad staged[2];
    v[0] = v[1] + 1;
    v[2].z = 5;
    ((GLOBAL WIDE *)v)[2] = 6;
    event_t copied = async_work_group_copy(staged, v, 2, 0);
    wait_group_events(1, &copied);
    v[8] = staged[1];
#ifdef PAIRS
    ((__global float2 *)v)[20] = 0;
#endif
}
