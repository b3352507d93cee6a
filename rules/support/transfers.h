//@ omit
/* Commands on a range of bytes. Each checks the range against the view, then sends it to the parent. */
//@ clmEnqueueReadBuffer
static inline cl_int CL_API_CALL clmEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                      size_t offset, size_t size, void *host, cl_uint waits,
                                                      const cl_event *wait_list, cl_event *event)
{
    cl_int status = clm_translate(&buffer, &offset, size, CLM_HOST_WRITE_ONLY | CLM_HOST_NO_ACCESS);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host, waits, wait_list, event);
}

//@ clmEnqueueWriteBuffer
static inline cl_int CL_API_CALL clmEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                       size_t offset, size_t size, const void *host, cl_uint waits,
                                                       const cl_event *wait_list, cl_event *event)
{
    cl_int status = clm_translate(&buffer, &offset, size, CLM_HOST_READ_ONLY | CLM_HOST_NO_ACCESS);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueWriteBuffer(queue, buffer, blocking, offset, size, host, waits, wait_list, event);
}

//@ clmEnqueueCopyBuffer
static inline cl_int CL_API_CALL clmEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to,
                                                      size_t from_offset, size_t to_offset, size_t size, cl_uint waits,
                                                      const cl_event *wait_list, cl_event *event)
{
    if (clm_translate(&from, &from_offset, size, 0) || clm_translate(&to, &to_offset, size, 0))
        return CL_INVALID_VALUE;
    return clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size, waits, wait_list, event);
}

//@ clmEnqueueFillBuffer
#ifdef CL_VERSION_1_2
static inline cl_int CL_API_CALL clmEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                                                      size_t pattern_size, size_t offset, size_t size, cl_uint waits,
                                                      const cl_event *wait_list, cl_event *event)
{
    if (clm_view_of(buffer) && (pattern_size == 0 || offset % pattern_size != 0))
        return CL_INVALID_VALUE;
    int is_view = clm_view_of(buffer) != NULL;
    cl_int status = clm_translate(&buffer, &offset, size, 0);
    if (status != CL_SUCCESS)
        return status;
    if (!is_view || offset % pattern_size == 0 || size == 0)
        return clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, waits, wait_list, event);

    /* A fill must start at a multiple of its pattern, and in the parent this one would not. */
    cl_event filled;
    cl_mem scratch = clm_create_scratch(buffer, size, &status);
    if (status != CL_SUCCESS)
        return status;
    status = clEnqueueFillBuffer(queue, scratch, pattern, pattern_size, 0, size, waits, wait_list, &filled);
    if (status == CL_SUCCESS) {
        status = clEnqueueCopyBuffer(queue, scratch, buffer, 0, offset, size, 1, &filled, event);
        clReleaseEvent(filled);
    }
    clReleaseMemObject(scratch);
    return status;
}
#endif

//@ clm_add_mapping
static inline void clm_add_mapping(clm_view *view, clm_mapping *mapping, void *pointer)
{
    clm_lock(&view->list->lock);
    mapping->pointer = pointer;
    mapping->next = view->mappings;
    view->mappings = mapping;
    (void)CLM_ADD(&view->maps, 1);
    CLM_RETRACT(&view->list->lock);
}

//@ clmEnqueueMapBuffer
static inline void *CL_API_CALL clmEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                    cl_map_flags flags, size_t offset, size_t size, cl_uint waits,
                                                    const cl_event *wait_list, cl_event *event, cl_int *errcode_ret)
{
    clm_view *view = clm_view_of(buffer);
    cl_mem_flags forbidden = CLM_HOST_NO_ACCESS | (flags & CL_MAP_READ ? CLM_HOST_WRITE_ONLY : 0) |
                             (flags & ~(cl_map_flags)CL_MAP_READ ? CLM_HOST_READ_ONLY : 0);
    cl_int status = clm_translate(&buffer, &offset, size, forbidden);
    clm_mapping *mapping = view ? (clm_mapping *)CLM_CALLOC(1, sizeof *mapping) : NULL;
    void *mapped = NULL;
    if (view && !mapping)
        status = CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        mapped = clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, waits, wait_list, event, &status);
    if (status == CL_SUCCESS && mapping)
        clm_add_mapping(view, mapping, mapped);
    else
        CLM_FREE(mapping);
    clm_report(errcode_ret, status);
    return mapped;
}

//@ clmEnqueueUnmapMemObject
/* NULL if the pointer was not mapped through this view. */
static inline clm_mapping *clm_take_mapping(clm_view *view, const void *pointer)
{
    clm_lock(&view->list->lock);
    clm_mapping **link = &view->mappings;
    while (*link && (*link)->pointer != pointer)
        link = &(*link)->next;
    clm_mapping *taken = *link;
    if (taken) {
        *link = taken->next;
        (void)CLM_ADD(&view->maps, -1);
    }
    CLM_RETRACT(&view->list->lock);
    return taken;
}

static inline cl_int CL_API_CALL clmEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapped,
                                                          cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    clm_view *view = clm_view_of(buffer);
    clm_mapping *mapping = view ? clm_take_mapping(view, mapped) : NULL;
    /* Some drivers take a pointer that was mapped through a sibling or the parent, so the verdict is theirs. */
    cl_int status = mapping ? CL_SUCCESS : clm_make_real(&buffer);
    if (status != CL_SUCCESS)
        return CL_INVALID_VALUE;
    status = clEnqueueUnmapMemObject(queue, clm_parent(buffer), mapped, waits, wait_list, event);
    if (status != CL_SUCCESS && mapping)
        clm_add_mapping(view, mapping, mapped);
    else
        CLM_FREE(mapping);
    return status;
}

//@ clmEnqueueMigrateMemObjects
#ifdef CL_VERSION_1_2
static inline cl_int CL_API_CALL clmEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count,
                                                             const cl_mem *objects, cl_mem_migration_flags flags,
                                                             cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    if (count == 0 || !objects)
        return clEnqueueMigrateMemObjects(queue, count, objects, flags, waits, wait_list, event);
    cl_mem *parents = (cl_mem *)CLM_CALLOC(count, sizeof *parents);
    if (!parents)
        return CL_OUT_OF_HOST_MEMORY;
    cl_uint distinct = 0;
    cl_uint i;
    for (i = 0; i < count; i++) {
        /* Discarding a parent's contents would take the view's neighbours too. */
        if (clm_view_of(objects[i]))
            flags &= ~(cl_mem_migration_flags)CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
        cl_uint place = 0;
        while (place < distinct && parents[place] != clm_parent(objects[i]))
            place++;
        if (place == distinct)
            parents[distinct++] = clm_parent(objects[i]);
    }
    cl_int status = clEnqueueMigrateMemObjects(queue, distinct, parents, flags, waits, wait_list, event);
    CLM_FREE((void *)parents);
    return status;
}
#endif
