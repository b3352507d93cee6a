#ifdef __CUDACC__
#define KERNEL extern "C" __global__
#define GLOBAL
#define ITEM threadIdx.x
#else
#define KERNEL __kernel
#define GLOBAL __global
#define ITEM get_global_id(0)
#endif

KERNEL void add(GLOBAL int *data, int step)
{
    data[ITEM] += step;
}
