/* The table for the kernels in fixture.h, in the form that the rewriter writes. */
typedef struct clm_kernel {
    const char *name;
    cl_uint count_before, count;
    clm_parameter buffers[2];
} clm_kernel;

static const clm_kernel clm_kernels[] = {
    {"add", 2, 3, {{0, 2, 4}}},
    {"look_up", 2, 3, {{0, 2, 4}, {1, 0, 1}}},
    {"moved", 2, 3, {{0, 2, 4}}},
    {"old", 1, 2, {{0, 1, 4}}},
};
