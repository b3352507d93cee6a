void scale(__global float *p);

__kernel void twice(__global float *x)
{
    scale(x + 8 * get_global_id(0));
}
