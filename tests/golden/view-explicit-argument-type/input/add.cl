__kernel void add(__global int *cells, __global const int *amounts)
{
    cells[get_global_id(0)] += amounts ? amounts[0] : 1;
}
