/* A table of 100 kernels, in the form that the rewriter writes. */
typedef struct clm_kernel {
    const char *name;
    cl_uint count_before, count;
    clm_parameter buffers[1];
} clm_kernel;

/* clang-format off */
#define ROW(tens, ones) {"forward_layer_" #tens #ones, 1, 2, {{0, 1, 4}}}
#define TEN(t) ROW(t, 0), ROW(t, 1), ROW(t, 2), ROW(t, 3), ROW(t, 4), ROW(t, 5), ROW(t, 6), ROW(t, 7), ROW(t, 8), ROW(t, 9)
/* clang-format on */

static const clm_kernel clm_kernels[] = {TEN(0), TEN(1), TEN(2), TEN(3), TEN(4),
                                         TEN(5), TEN(6), TEN(7), TEN(8), TEN(9)};
