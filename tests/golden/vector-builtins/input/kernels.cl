__kernel void builtins(__global float4 *v)
{
    __local float4 staged[4];
    prefetch(v, 8);
    event_t copied = async_work_group_strided_copy(staged, v, 4, 2, 0);
    wait_group_events(1, &copied);
    copied = async_work_group_copy(v + 8, staged, 4, 0);
    wait_group_events(1, &copied);

    float4 rest = fract(staged[1] / 4, v + 12);
    __global half *halves = (__global half *)(v + 16);
    vstorea_half4_rte(rest, 0, halves);
    vstorea_half3(vloada_half4(0, halves).xyz, get_global_id(0) + 1, halves);
}
