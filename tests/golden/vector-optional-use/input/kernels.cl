static float twice(float x)
{
    return 2 * x;
}

/* Without WIDE, nothing calls the generated function. */
__kernel void scale(__global float *row, int at)
{
#ifdef WIDE
    ((__global float8 *)(row + at))[0] = twice(1);
#else
    row[at] = twice(1);
#endif
}
