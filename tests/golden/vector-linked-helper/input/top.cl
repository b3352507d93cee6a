void add_row(__global int *p, int row);

__kernel void add(__global int *cells)
{
    add_row(cells, get_global_id(0));
    ((__global int8 *)cells)[get_global_id(0)] += 2;
}
