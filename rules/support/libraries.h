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
    return clm_has_offset(view, unit) ? view->parent : clmRealBuffer(buffer);
}

//@ clmOffset
static inline size_t clmOffset(cl_mem buffer, size_t unit)
{
    const clm_view *view = clm_view_of(buffer);
    return clm_has_offset(view, unit) ? view->offset / unit : 0;
}

//@ clmEnqueueNativeKernel
static inline cl_int CL_API_CALL clmEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK *function)(void *),
                                                        void *arguments, size_t size, cl_uint count,
                                                        const cl_mem *objects, const void **places, cl_uint waits,
                                                        const cl_event *wait_list, cl_event *event)
{
    if (count == 0 || !objects)
        return clEnqueueNativeKernel(queue, function, arguments, size, count, objects, places, waits, wait_list, event);
    cl_mem *real = (cl_mem *)calloc(count, sizeof *real);
    cl_int status = real ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < count && status == CL_SUCCESS; i++) {
        real[i] = objects[i];
        status = clm_make_real(&real[i]);
    }
    if (status == CL_SUCCESS)
        status = clEnqueueNativeKernel(queue, function, arguments, size, count, real, places, waits, wait_list, event);
    free((void *)real);
    return status;
}
