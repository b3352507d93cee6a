kernel void twice(global int *cells)
{
    cells[get_global_id(0)] *= 2;
}
