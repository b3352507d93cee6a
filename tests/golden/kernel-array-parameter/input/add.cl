__kernel void add(__global int data[][1], int step)
{
    data[get_global_id(0)][0] += step;
}
