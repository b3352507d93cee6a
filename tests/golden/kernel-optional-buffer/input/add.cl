__kernel void add(__global int *data,
                  int step
#ifdef BIASED
                  , __global const int *bias
#endif
                  )
{
    data[get_global_id(0)] += step;
#ifdef BIASED
    data[get_global_id(0)] += bias[get_global_id(0)] - step;
#endif
}
