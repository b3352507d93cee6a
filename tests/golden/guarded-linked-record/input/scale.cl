struct s { __global float *p; };
void scale(void *o)
{
    *(__global float8 *)((struct s *)o)->p *= 2.0f;
}
