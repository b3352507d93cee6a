__kernel void add(__global T *data)
{
    data[get_global_id(0)] += STEP;
}
