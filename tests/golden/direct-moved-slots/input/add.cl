// `scale` is new, and has pushed both offsets back.
__kernel void add(__global int *cells_raw, int amount, __global const int *terms_raw, int scale,
                  const ulong cells_offset, const ulong terms_offset)
{
    __global int *cells = (__global int *)((__global char *)cells_raw + cells_offset);
    __global const int *terms = (__global const int *)((__global const char *)terms_raw + terms_offset);
    cells[get_global_id(0)] += scale * amount + terms[get_global_id(0)];
}
