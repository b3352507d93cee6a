kernel void mixed(global T *a)
{
    a[0] = N;
}

#ifdef EXTRA
kernel void extra(global EXTRA *b)
{
    b[0] = 0;
}
#endif
