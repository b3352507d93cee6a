ulong addr(__global float *p);
__kernel void twice(__global float *x)
{
    *(__global float8 *)addr(x + 8 * get_global_id(0)) *= 2.0f;
}
