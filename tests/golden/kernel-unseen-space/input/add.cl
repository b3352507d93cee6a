#ifndef TABLE
#define TABLE __global
#endif
#ifndef T
#define T int
#endif
#ifndef FIRST
#define FIRST(p) (*(p))
#endif

typedef TABLE const int *table;
struct pair {
    T a, b;
};

__kernel void add(TABLE const int *plain, table named, __global int *cast, __global int *hidden, __global int *sum)
{
    *sum += plain[0] + named[0] + (int)sizeof(T) + FIRST(hidden);
    ((__global struct pair *)cast)->a += 1;
}
