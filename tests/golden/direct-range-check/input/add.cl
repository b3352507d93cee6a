__kernel void add(__global int *cells, int amount)
{
    cells[get_global_id(0)] += amount;
}

__kernel void mark(__global uchar *bytes)
{
    bytes[get_global_id(0)] = 1;
}
