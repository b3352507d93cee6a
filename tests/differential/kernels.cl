// Every composed program builds this one text, so that PoCL's cache serves nearly all of them.
__kernel void step_up(__global uint *words, uint by)
{
    size_t i = get_global_id(0);
    uint4 v = ((__global uint4 *)words)[i];
    ((__global uint4 *)words)[i] = v * 5u + by;
}

__kernel void blend(uint weight, __global uint *total, __global const uint *term)
{
    size_t i = get_global_id(0);
    total[i] = total[i] * 3u + weight * term[i];
}
