__kernel void add(__global int *data, int data_offset)
{
    data[get_global_id(0)] += data_offset;
}
