union cell { __global float *p; ulong n; };
void scale(union cell c);
__kernel void twice(__global float *x)
{
    union cell c;
    c.p = x + 8 * get_global_id(0);
    scale(c);
}
