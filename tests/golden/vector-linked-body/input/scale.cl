void scale(__global float *p)
{
    *(__global float8 *)p *= 2.0f;
}
