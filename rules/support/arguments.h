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
        if (count >= clm_kernels[low].count_before && count < clm_kernels[low].count)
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
    size_t i;
    for (i = 0; row && i < sizeof row->buffers / sizeof row->buffers[0] && row->buffers[i].alignment; i++)
        if (row->buffers[i].index == index)
            return &row->buffers[i];
    return NULL;
}

//@ clm_refuse_argument
/* A program that ignores the error would launch the kernel on the buffer that it had before. */
static inline cl_int clm_refuse_argument(cl_int status)
{
    if (CLM_ENDS)
        clm_end_run(status, "a kernel");
    return status;
}

//@ clm_is_view_argument
/* A 64-bit number can look like a view, and the table may be older than the kernel. A library with a list of its own
 * may have made the view; then the driver tells, as only a buffer may be set to NULL. */
static inline int clm_is_view_argument(cl_kernel kernel, const clm_parameter *parameter, cl_mem bits)
{
    return clm_is_live(bits) || (parameter && clm_view_of(bits) &&
                                 clSetKernelArg(kernel, parameter->index, sizeof bits, NULL) == CL_SUCCESS);
}

//@ clm_set_with_offset
static inline cl_int clm_set_with_offset(cl_kernel kernel, const clm_parameter *parameter, cl_mem buffer)
{
    const clm_view *view = clm_is_view_argument(kernel, parameter, buffer) ? clm_view_of(buffer) : NULL;
    cl_ulong region[2] = {view ? view->offset : 0, view ? view->size : 0};
    if (region[0] & (parameter->alignment - 1))
        return clm_refuse_argument(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    cl_int status = clSetKernelArg(kernel, parameter->index, sizeof buffer, view ? &view->parent : &buffer);
    if (status != CL_SUCCESS)
        return status;
    /* Arguments persist, so a whole buffer must clear the offset of the view before it. */
    status = clSetKernelArg(kernel, parameter->slot, sizeof region[0], &region[0]);
    if (!view)
        return CL_SUCCESS;
    /* The shim of `clmigrate run` takes this call, and learns from it where the view ends. */
    if (status == CL_SUCCESS && view->watched)
        (void)clSetKernelArg(kernel, 0x80000000u | parameter->index, sizeof region, region);
    return status;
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
    if (size != sizeof(cl_mem))
        return clSetKernelArg(kernel, index, size, value);
    cl_uint count = 0;
    cl_mem buffer = NULL;
    const clm_kernel *row = clm_find_kernel(kernel, &count);
    const clm_parameter *parameter = clm_find_parameter(row, index);
    if (value)
        memcpy((void *)&buffer, value, sizeof buffer);
    if (parameter && parameter->slot && parameter->slot < count)
        return clm_set_with_offset(kernel, parameter, buffer);
    if (!clm_is_view_argument(kernel, parameter, buffer))
        return clSetKernelArg(kernel, index, size, value);
    if (parameter && parameter->slot)
        clm_warn_stale(row->name);
    cl_int status = clm_make_real(&buffer);
    return status != CL_SUCCESS ? clm_refuse_argument(status) : clSetKernelArg(kernel, index, sizeof buffer, &buffer);
}

//@ clm_clear_offset
static inline void clm_clear_offset(cl_kernel kernel, const clm_parameter *parameter, cl_uint count)
{
    const cl_ulong offset = 0;
    if (parameter && parameter->slot && parameter->slot < count)
        (void)clSetKernelArg(kernel, parameter->slot, sizeof offset, &offset);
}

//@ clm_finish_setter
/* An SVM pointer or NULL may go where a view was, and then the view's offset must go. */
static inline cl_int clm_finish_setter(cl_kernel kernel, cl_uint index, cl_int status)
{
    cl_uint count = 0;
    const clm_kernel *row = status == CL_SUCCESS ? clm_find_kernel(kernel, &count) : NULL;
    clm_clear_offset(kernel, clm_find_parameter(row, index), count);
    return status;
}

//@ clmSetKernelPointer
/* For the setters of extensions, such as clSetKernelArgMemPointerINTEL, which have no address but the caller's. */
static inline cl_int clmSetKernelPointer(cl_int(CL_API_CALL *setter)(cl_kernel, cl_uint, const void *),
                                         cl_kernel kernel, cl_uint index, const void *pointer)
{
    return clm_finish_setter(kernel, index, setter(kernel, index, pointer));
}

//@ clmSetKernelAddress
/* For clSetKernelArgDevicePointerEXT. */
static inline cl_int clmSetKernelAddress(cl_int(CL_API_CALL *setter)(cl_kernel, cl_uint, cl_ulong), cl_kernel kernel,
                                         cl_uint index, cl_ulong address)
{
    return clm_finish_setter(kernel, index, setter(kernel, index, address));
}

//@ clmSetKernelArgSVMPointer
#ifdef CL_VERSION_2_0
static inline cl_int CL_API_CALL clmSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return clmSetKernelPointer(clSetKernelArgSVMPointer, kernel, index, pointer);
}
#endif

//@ clm_clear_offsets
/* A new kernel starts with its offsets at 0, so that a buffer which is set without a twin finds them so. */
static inline void clm_clear_offsets(cl_kernel kernel)
{
    cl_uint count = 0;
    const clm_kernel *row = kernel ? clm_find_kernel(kernel, &count) : NULL;
    size_t i;
    for (i = 0; row && i < sizeof row->buffers / sizeof row->buffers[0]; i++)
        clm_clear_offset(kernel, &row->buffers[i], count);
}

//@ clmCreateKernel
static inline cl_kernel CL_API_CALL clmCreateKernel(cl_program program, const char *name, cl_int *errcode_ret)
{
    cl_kernel kernel = clCreateKernel(program, name, errcode_ret);
    clm_clear_offsets(kernel);
    return kernel;
}

//@ clmCreateKernelsInProgram
static inline cl_int CL_API_CALL clmCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                                           cl_uint *count_ret)
{
    cl_uint own_count = 0, *count = count_ret ? count_ret : &own_count;
    cl_int status = clCreateKernelsInProgram(program, room, kernels, count);
    cl_uint i;
    for (i = 0; status == CL_SUCCESS && kernels && i < *count && i < room; i++)
        clm_clear_offsets(kernels[i]);
    return status;
}

//@ clmGetKernelInfo
/* The offsets are not the caller's to set, so CL_KERNEL_NUM_ARGS leaves them out. */
static inline cl_int CL_API_CALL clmGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t room, void *value,
                                                  size_t *size_ret)
{
    cl_uint count;
    const clm_kernel *row = name == CL_KERNEL_NUM_ARGS ? clm_find_kernel(kernel, &count) : NULL;
    if (!row)
        return clGetKernelInfo(kernel, name, room, value, size_ret);
    return clm_answer(&row->count_before, sizeof row->count_before, room, value, size_ret);
}
