__kernel void add_one(__global int *data)
{
    data[get_global_id(0)] += 1;
}
__kernel void add_ten(__global int *data)
{
    data[get_global_id(0)] += 10;
}
__kernel void add_hundred(__global int *data)
{
    data[get_global_id(0)] += 100;
}
