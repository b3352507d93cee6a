//@ omit
/* Code that takes a cl_mem and cannot be given a twin: libraries, and native kernels. */
//@ clmRealBuffer
/* A handle that any code may be given: a real sub-buffer for a view, or NULL if the driver refuses one.
 * It lives as long as the view does. */
static inline cl_mem clmRealBuffer(cl_mem buffer)
{
    return clm_make_real(&buffer) == CL_SUCCESS ? buffer : NULL;
}

//@ clmIsRefused
static inline int clmIsRefused(cl_mem buffer)
{
    return clm_make_real(&buffer) != CL_SUCCESS;
}

//@ clmRequireBuffer
/* A handle for any code, in a program that ends when a sub-buffer is refused: it ends here instead of at the creation.
 */
static inline cl_mem clmRequireBuffer(cl_mem buffer)
{
    cl_int status = clm_make_real(&buffer);
    if (status != CL_SUCCESS)
        clm_end_run(status, "code outside the project");
    return buffer;
}

//@ clm_real_operand
/* A library gives an error for NULL, which the program may ignore. */
static inline cl_mem clm_real_operand(cl_mem buffer)
{
    cl_int status = clm_make_real(&buffer);
    if (status != CL_SUCCESS && CLM_ENDS)
        clm_end_run(status, "a library");
    return status == CL_SUCCESS ? buffer : NULL;
}

//@ clm_has_offset
/* Whether a library that counts in elements of `unit` bytes can address a view. Some count in an int. */
static inline int clm_has_offset(const clm_view *view, size_t unit)
{
    return view && view->offset % unit == 0 && (view->offset + view->size) / unit <= 0x7fffffff;
}

//@ clmBase
/* With clmOffset, the pair of arguments for such a library. */
static inline cl_mem clmBase(cl_mem buffer, size_t unit)
{
    const clm_view *view = clm_view_of(buffer);
    return clm_has_offset(view, unit) ? view->parent : clm_real_operand(buffer);
}

//@ clmOffset
static inline size_t clmOffset(cl_mem buffer, size_t unit)
{
    const clm_view *view = clm_view_of(buffer);
    return clm_has_offset(view, unit) ? view->offset / unit : 0;
}

//@ CLM_RANGE
/* A view, if `count` elements from `first` on lie inside it. Else a real sub-buffer, for the library to refuse. */
static inline cl_mem clmFit(cl_mem buffer, size_t first, size_t unit, size_t count)
{
    const clm_view *view = clm_view_of(buffer);
    return !view || clm_multiply_add(first, 1, count) <= view->size / unit ? buffer : clm_real_operand(buffer);
}

static inline size_t clmFitOffset(cl_mem buffer, size_t first, size_t unit, size_t count)
{
    return clmOffset(clmFit(buffer, first, unit, count), unit) + first;
}

/* The two arguments, buffer and offset, for a library that checks a call's range against its buffer. */
#define CLM_RANGE(buffer, first, unit, count) \
    clmBase(clmFit(buffer, first, unit, count), unit), clmFitOffset(buffer, first, unit, count)

//@ clm_extent
/* The elements from the start of the first line to the end of the last. */
static inline size_t clm_extent(size_t lines, size_t length, size_t step)
{
    return lines && length ? clm_multiply_add(lines - 1, step, length) : 0;
}

//@ clmVector
static inline size_t clmVector(size_t count, size_t step)
{
    return clm_extent(count, 1, step);
}

//@ clmSignedVector
static inline size_t clmSignedVector(size_t count, int step)
{
    return clm_extent(count, 1, step < 0 ? 0 - (size_t)step : (size_t)step);
}

//@ clmSquare
static inline size_t clmSquare(size_t count, size_t step)
{
    return clm_extent(count, count, step);
}

//@ clmPacked
static inline size_t clmPacked(size_t count)
{
    return clm_multiply_add(count, count, count) / 2;
}

//@ clmBand
/* CLBlast takes a matrix with no band beside its diagonal for a full one. */
static inline size_t clmBand(size_t lines, size_t below, size_t above, size_t step)
{
    return clm_extent(lines, below || above ? below + above + 1 : step, step);
}

//@ clmBatch
static inline size_t clmBatch(size_t count, size_t each, size_t step)
{
    return clm_extent(count, each, step);
}

//@ CLM_CHOOSE
/* `first` for row-major order, no transposition and the left side, in the numbers of clBLAS and of CLBlast. */
static inline size_t clmChoose(int option, size_t first, size_t other)
{
    return option % 10 == (option > 100) ? first : other;
}

#ifdef __cplusplus
#define CLM_OPTION(option) static_cast<int>(option)
#else
#define CLM_OPTION(option) ((int)(option))
#endif
#define CLM_CHOOSE(option, first, other) clmChoose(CLM_OPTION(option), first, other)

//@ CLM_MATRIX
/* The rows and columns are those after the transposition. */
static inline size_t clmMatrix(int order, int transposition, size_t rows, size_t columns, size_t step)
{
    size_t by_rows = clm_extent(rows, columns, step), by_columns = clm_extent(columns, rows, step);
    return CLM_CHOOSE(order, 1, 0) == CLM_CHOOSE(transposition, 1, 0) ? by_rows : by_columns;
}

#define CLM_MATRIX(order, transposition, rows, columns, step) \
    clmMatrix(CLM_OPTION(order), CLM_OPTION(transposition), rows, columns, step)

//@ clmEnqueueNativeKernel
static inline cl_int CL_API_CALL clmEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *),
                                                        void *arguments, size_t size, cl_uint count,
                                                        const cl_mem *objects, const void **places, cl_uint waits,
                                                        const cl_event *wait_list, cl_event *event)
{
    if (count == 0 || !objects)
        return clEnqueueNativeKernel(queue, function, arguments, size, count, objects, places, waits, wait_list, event);
    cl_mem *real = (cl_mem *)CLM_CALLOC(count, sizeof *real);
    cl_int status = real ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    cl_uint i;
    for (i = 0; i < count && status == CL_SUCCESS; i++) {
        real[i] = objects[i];
        status = clm_make_real(&real[i]);
    }
    if (status == CL_SUCCESS)
        status = clEnqueueNativeKernel(queue, function, arguments, size, count, real, places, waits, wait_list, event);
    CLM_FREE((void *)real);
    return status;
}
