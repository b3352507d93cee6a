typedef int cell;

__kernel void add(__global cell *cell)
{
    cell[get_global_id(0)] += 1;
}
