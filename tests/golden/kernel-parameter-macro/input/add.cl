#ifdef BIASED
#define BIAS_PARAMETER __global const int *bias,
#define BIAS(i) bias[i]
#else
#define BIAS_PARAMETER
#define BIAS(i) 0
#endif

__kernel void add(BIAS_PARAMETER __global int *data, int step)
{
    size_t i = get_global_id(0);
    data[i] += step + BIAS(i);
}
