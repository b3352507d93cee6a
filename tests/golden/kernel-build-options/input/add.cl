__kernel void add(__global ELEMENT *data, int step)
{
    __local ELEMENT staged[GROUP];
    staged[0] = 0;
    data[get_global_id(0)] += step + staged[0];
}
