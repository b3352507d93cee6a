#define FAST 0

#if METHOD == 2 && !defined(PLAIN)
kernel void second(global int *a)
{
    *a = 0;
}
#elif LEVEL > 3
kernel void deep(global int *a)
{
    *a = 0;
}
#endif

#if FAST
kernel void plain(global int *a)
{
    *a = 0;
}
kernel void wide(global int *a)
{
    *(global int4 *)a = 0;
}
#endif

#if 0
kernel void retired(global int *a)
{
    *a = 0;
}
#endif

#ifdef __CUDACC__
kernel void foreign(global int *a)
{
    *a = 0;
}
#endif
