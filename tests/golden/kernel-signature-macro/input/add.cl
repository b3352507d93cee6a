#define HEAD(name, T) __kernel void name(__global T *data, int step)

HEAD(add, int)
{
    data[get_global_id(0)] += step;
}

HEAD(scale, float)
{
    data[get_global_id(0)] *= step;
}
