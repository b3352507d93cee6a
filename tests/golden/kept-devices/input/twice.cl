__kernel void twice(__global int *from, __global int *to)
{
    to[get_global_id(0)] = 2 * from[get_global_id(0)];
}
