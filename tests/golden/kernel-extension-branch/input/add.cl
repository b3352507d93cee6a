__kernel void add(__global int *data, int step)
{
#ifdef cl_khr_fp64
    data[get_global_id(0)] += (int)(double)step;
#else
    if (get_global_id(0) % 4 == 0)
        *(__global int4 *)(data + get_global_id(0)) += step;
#endif
#ifndef __ENDIAN_LITTLE__
    *(__global int2 *)data += 0;
#endif
}
