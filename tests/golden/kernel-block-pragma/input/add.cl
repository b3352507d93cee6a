__kernel void add(__global int *data, int step)
{
#pragma OPENCL FP_CONTRACT OFF
    data[get_global_id(0)] += step;
}
