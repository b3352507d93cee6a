#define CALL(p) add(p, 1)
kernel void add(global int *, int);
__kernel void add(__global int *data, int step)
{
    data[get_global_id(0)] += step;
}

__kernel void other(__global int *q)
{
    CALL(q);
#ifdef NEVER
    add(q + 1,
        2);
#endif
}
