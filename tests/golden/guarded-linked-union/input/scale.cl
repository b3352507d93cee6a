union cell { __global float *p; ulong n; };
void scale(union cell c)
{
    *(__global float8 *)c.p *= 2.0f;
}
