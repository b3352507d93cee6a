__kernel void NAME(__global T *data, int step)
{
    data[get_global_id(0)] += step;

    /* The value that is stored goes on in a branch. */
    __global int2 *pair = (__global int2 *)(data + get_global_id(0));
    *pair = *pair
#ifdef BIAS
            + BIAS
#endif
        ;
}
