__kernel void add_one(__global int *data)
{
    data[get_global_id(0)] += 1;
}
