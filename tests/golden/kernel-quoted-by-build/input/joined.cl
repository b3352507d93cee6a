__kernel void add_two(__global int8 *v)
{
    __global int8 *p = v + get_global_id(0);
    *p++ += 2;
}
