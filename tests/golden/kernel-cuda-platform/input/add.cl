#ifdef PLATFORM_CUDA
__kernel void add(__global int *data)
{
    data[get_global_id(0)]++;
}
#else
__kernel void add(__global int *data)
{
    data[get_global_id(0)] += 1;
}
#endif
