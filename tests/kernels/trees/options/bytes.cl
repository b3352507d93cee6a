kernel void bytes(global T *a)
{
    a[N] = 0;
}
