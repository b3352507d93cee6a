#if STEP * 2 == 7
#define SAME(type) type
#else
#define SAME(any) any
#endif
typedef SAME(T) cell;

__kernel void add(__global cell *data)
{
    data[get_global_id(0)] += STEP;
}
