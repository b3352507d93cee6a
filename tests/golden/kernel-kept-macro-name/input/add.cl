#define DEFINE(name, p) __kernel void name(__global int *p, int step) { p[get_global_id(0)] += step; }
DEFINE(add, data)
