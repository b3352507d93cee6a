#define FAST 0
#if METHOD == 2
__kernel void add(__global int *data, int step)
{
    data[get_global_id(0)] += step;
}
#elif FAST
__kernel void add(__global int *data, int step)
{
    data[get_global_id(0)] += step;
}
#else
__kernel void add(__global int *data, int step)
{
    data[get_global_id(0)] += step;
}
#endif

#if 0
__kernel void add(__global int *data, int step)
{
    data[get_global_id(0)] += step;
}
#endif
