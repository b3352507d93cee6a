__kernel void add(__global int *data, int step)
{
#ifdef __clang__
#pragma clang fp contract(fast)
#endif
    data[get_global_id(0)] += step;
}
