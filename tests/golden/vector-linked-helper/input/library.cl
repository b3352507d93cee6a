void add_row(__global int *p, int row)
{
    ((__global int8 *)p)[row] += 1;
}
