KERNEL void add(__global element *data, int step)
{
    bump(data + get_global_id(0), step);
}
