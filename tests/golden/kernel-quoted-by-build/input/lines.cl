#ifndef T
#define T int8
#endif
#define STAMP(name, amount) __kernel void name(__global T *v) { v[get_global_id(0)] = v[get_global_id(0)] + amount; }
STAMP(add_one, 1)
