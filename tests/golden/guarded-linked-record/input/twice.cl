struct s { __global float *p; };
void scale(void *o);
__kernel void twice(__global float *x)
{
 struct s q; q.p = x + 8 * get_global_id(0); scale(&q);
}
