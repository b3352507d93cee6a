/* A table of 100 kernels, in the form that the rewriter writes. */
typedef struct clm_kernel {
    const char *name;
    cl_uint count_before, count;
    clm_parameter buffers[1];
} clm_kernel;

#define ROW(name)                    \
    {                                \
        "forward_layer_" name, 1, 2, \
        {                            \
            {                        \
                0, 1, 4              \
            }                        \
        }                            \
    }
#define FIVE(p, a, b, c, d, e) ROW(p #a), ROW(p #b), ROW(p #c), ROW(p #d), ROW(p #e)
#define TEN(p) FIVE(#p, 0, 1, 2, 3, 4), FIVE(#p, 5, 6, 7, 8, 9)

static const clm_kernel clm_kernels[] = {TEN(0), TEN(1), TEN(2), TEN(3), TEN(4),
                                         TEN(5), TEN(6), TEN(7), TEN(8), TEN(9)};
