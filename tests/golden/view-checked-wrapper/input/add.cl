__kernel void add(__global int *cells)
{
    cells[get_global_id(0)] += 1;
}
