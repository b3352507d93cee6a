__kernel void add(__global uchar *total, __global const uchar *term)
{
    size_t i = get_global_id(0);
    ((__global uchar16 *)total)[i] += ((__global const uchar16 *)term)[i];
}
