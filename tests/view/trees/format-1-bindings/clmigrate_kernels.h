/* clang-format off */
/* The kernels that clmigrate_view.h knows. Written by clmigrate: run it again when a kernel's parameters change.
 * The file is yours, to use under any terms and with no notice. */
typedef struct clm_kernel {
    const char *name;
    cl_uint count_before, count; /* of arguments, without and with the offsets; 0 if not known */
    clm_parameter buffers[1];
} clm_kernel;

/* Sorted by name. A buffer is {its index, its offset's index or 0, the alignment that the offset needs}. */
static const clm_kernel clm_kernels[] = {
    {"amplify", 2, 3, {{0, 2, 4}}},
};
