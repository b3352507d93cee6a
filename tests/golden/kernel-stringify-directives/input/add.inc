STRINGIFY(
\n#define ITEM
    get_global_id(0)
\n#define TWICE(x) (2 * (x))
\n
__kernel void add(__global int *data, int step)
{
    data[ITEM] += TWICE(step) - step;
}
)
