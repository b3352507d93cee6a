#ifdef __OPENCL_VERSION__
typedef int amount;

void add_quad(__global int *to, amount step)
{
    *(__global int4 *)to += step;
}
#else
typedef cl_int amount;
#endif
