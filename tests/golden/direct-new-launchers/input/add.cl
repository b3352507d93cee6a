__kernel void add(__global int *cells_raw, int amount, const ulong cells_offset)
{
    __global int *cells = (__global int *)((__global char *)cells_raw + cells_offset);
    cells[get_global_id(0)] += amount;
}
