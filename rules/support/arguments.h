//@ omit
/* Kernel arguments. The table in clmigrate_kernels.h says which parameters are buffers and where their
 * offsets go; these twins look a kernel up in it and set both. */
//@ clm_find_kernel
typedef struct clm_parameter {
    cl_uint index;
    cl_uint slot;      /* the index of its offset, or 0 if it has none */
    cl_uint alignment; /* what the offset must be a multiple of; 0 ends a list */
} clm_parameter;

#include "clmigrate_kernels.h"

/* The row for a name and a number of arguments; else one that they may be another form of; else NULL. */
static inline const clm_kernel *clm_search(const char *name, cl_uint count)
{
    const size_t rows = sizeof clm_kernels / sizeof clm_kernels[0];
    const clm_kernel *older = NULL;
    size_t low = 0, high = rows;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(clm_kernels[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < rows && strcmp(clm_kernels[low].name, name) == 0; low++) {
        if (count == clm_kernels[low].count)
            return &clm_kernels[low];
        if (count >= clm_kernels[low].count_before && (count < clm_kernels[low].count || !clm_kernels[low].count))
            older = &clm_kernels[low];
    }
    return older;
}

/* A kernel's row in the table, or NULL. `count` gets its number of arguments, which is less than the row's
 * if it was built from an old copy or binary. */
static inline const clm_kernel *clm_find_kernel(cl_kernel kernel, cl_uint *count)
{
    static cl_ushort guesses[1021];
    char name[256];
    if (clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) ||
        clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof *count, count, NULL))
        return NULL;
    /* Drivers reuse the addresses of kernels, so the row last found for one is only a guess. */
    cl_ushort *guess = &guesses[(uintptr_t)kernel % (sizeof guesses / sizeof *guess)];
    const clm_kernel *row = &clm_kernels[CLM_PEEK(guess)];
    if (row->count == *count && strcmp(row->name, name) == 0)
        return row;
    row = clm_search(name, *count);
    if (row)
        CLM_POKE(guess, (cl_ushort)(row - clm_kernels));
    return row;
}

//@ clm_find_parameter
static inline const clm_parameter *clm_find_parameter(const clm_kernel *row, cl_uint index)
{
    for (size_t i = 0; row && i < sizeof row->buffers / sizeof row->buffers[0] && row->buffers[i].alignment; i++)
        if (row->buffers[i].index == index)
            return &row->buffers[i];
    return NULL;
}

//@ clm_set_with_offset
static inline cl_int clm_set_with_offset(cl_kernel kernel, const clm_parameter *parameter, cl_mem buffer)
{
    const clm_view *view = clm_view_of(buffer);
    cl_ulong region[2] = {view ? view->offset : 0, view ? view->size : 0};
    if (region[0] & (parameter->alignment - 1))
        return CL_MISALIGNED_SUB_BUFFER_OFFSET;
    cl_int status = clSetKernelArg(kernel, parameter->index, sizeof buffer, view ? &view->parent : &buffer);
    /* Arguments persist, so a whole buffer must clear the offset of the view before it. */
    if (status == CL_SUCCESS)
        status = clSetKernelArg(kernel, parameter->slot, sizeof region[0], &region[0]);
    /* The shim of `clmigrate run` takes this call, and learns from it where the view ends. */
    if (status == CL_SUCCESS && view && view->watched)
        (void)clSetKernelArg(kernel, 0x80000000u | parameter->index, sizeof region, region);
    return status;
}

//@ clm_set_real
static inline cl_int clm_set_real(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    cl_int status = clm_make_real(&buffer);
    return status != CL_SUCCESS ? status : clSetKernelArg(kernel, index, sizeof buffer, &buffer);
}

//@ clm_warn_stale
static inline void clm_warn_stale(const char *name)
{
    static void *warned;
    if (CLM_PUBLISH(&warned, (void *)&warned))
        fprintf(stderr, "clmigrate: kernel '%s' was built from an old copy or binary; it gets sub-buffers\n", name);
}

//@ clmSetKernelArg
static inline cl_int CL_API_CALL clmSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    /* A 64-bit scalar can look like a view, so only the table may say that the value is a buffer. */
    cl_uint count = 0;
    const clm_kernel *row = size == sizeof(cl_mem) ? clm_find_kernel(kernel, &count) : NULL;
    const clm_parameter *parameter = clm_find_parameter(row, index);
    if (!parameter)
        return clSetKernelArg(kernel, index, size, value);

    cl_mem buffer = NULL;
    if (value)
        memcpy((void *)&buffer, value, sizeof buffer);
    if (parameter->slot && parameter->slot < count)
        return clm_set_with_offset(kernel, parameter, buffer);
    if (parameter->slot && clm_view_of(buffer))
        clm_warn_stale(row->name);
    return clm_set_real(kernel, index, buffer);
}

//@ clmSetKernelArgSVMPointer
#ifdef CL_VERSION_2_0
static inline cl_int CL_API_CALL clmSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    const cl_ulong offset = 0;
    cl_uint count = 0;
    const clm_parameter *parameter = clm_find_parameter(clm_find_kernel(kernel, &count), index);
    cl_int status = clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS && parameter && parameter->slot && parameter->slot < count)
        status = clSetKernelArg(kernel, parameter->slot, sizeof offset, &offset);
    return status;
}
#endif

//@ clmGetKernelInfo
/* The offsets are not the caller's to set, so CL_KERNEL_NUM_ARGS leaves them out. */
static inline cl_int CL_API_CALL clmGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void *value,
                                                  size_t *size_ret)
{
    cl_uint count;
    const clm_kernel *row = name == CL_KERNEL_NUM_ARGS ? clm_find_kernel(kernel, &count) : NULL;
    if (!row || !row->count)
        return clGetKernelInfo(kernel, name, room, value, size_ret);
    return clm_answer(&row->count_before, sizeof row->count_before, room, value, size_ret);
}
