ulong addr(__global float *p)
{
    return (ulong)p;
}
