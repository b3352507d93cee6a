void bump_one(__global int *cell)
{
    *cell += 1;
}

void bump_pair(__global int *cell)
{
    if (get_global_id(0) % 2 == 0)
        *(__global int2 *)cell += 1;
}

void bump_quad(__global int *cell)
{
    if (get_global_id(0) % 4 == 0)
        *(__global int4 *)cell += 1;
}

#if defined(QUADS)
#define BUMP bump_quad
#elif defined(PAIRS)
#define BUMP(cell) bump_pair(cell)
#else
#define BUMP bump_one
#endif

__kernel void add(__global int *data)
{
    BUMP(data + get_global_id(0));
}
