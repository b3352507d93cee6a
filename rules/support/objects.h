//@ omit
/* A view's life: creation with clCreateSubBuffer's checks, reference counts, and queries. */
//@ clmGetMemObjectInfo
/* The answer to an extension's query, such as an address on the device, may not be the parent's. */
static inline cl_int clm_ask_driver(cl_mem view, cl_mem_info name, size_t room, void *value, size_t *size_ret)
{
    size_t size;
    cl_int status = clGetMemObjectInfo(clm_parent(view), name, 0, NULL, &size);
    if (status == CL_SUCCESS)
        status = clm_make_real(&view);
    return status != CL_SUCCESS ? status : clGetMemObjectInfo(view, name, room, value, size_ret);
}

static inline cl_int CL_API_CALL clmGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t room, void *value,
                                                     size_t *size_ret)
{
    clm_view *view = clm_view_of(buffer);
    if (!view)
        return clGetMemObjectInfo(buffer, name, room, value, size_ret);
    cl_uint count;
    char *host = NULL;
    switch (name) {
    case CL_MEM_SIZE:
        return clm_answer(&view->size, sizeof view->size, room, value, size_ret);
    case CL_MEM_OFFSET:
        return clm_answer(&view->offset, sizeof view->offset, room, value, size_ret);
    case CL_MEM_FLAGS:
        return clm_answer(&view->flags, sizeof view->flags, room, value, size_ret);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return clm_answer(&view->parent, sizeof view->parent, room, value, size_ret);
    case CL_MEM_MAP_COUNT:
    case CL_MEM_REFERENCE_COUNT:
        count = (cl_uint)CLM_ADD(name == CL_MEM_MAP_COUNT ? &view->maps : &view->references, 0);
        return clm_answer(&count, sizeof count, room, value, size_ret);
    case CL_MEM_HOST_PTR:
        if (view->flags & CL_MEM_USE_HOST_PTR)
            clGetMemObjectInfo(view->parent, name, sizeof host, (void *)&host, NULL);
        host = host ? host + view->offset : NULL;
        return clm_answer((const void *)&host, sizeof host, room, value, size_ret);
#ifdef CL_MEM_PROPERTIES
    case CL_MEM_PROPERTIES:
        return clm_answer("", 0, room, value, size_ret);
#endif
    case CL_MEM_TYPE:
    case CL_MEM_CONTEXT:
    case 0x1109: /* CL_MEM_USES_SVM_POINTER */
        return clGetMemObjectInfo(view->parent, name, room, value, size_ret);
    default:
        return clm_ask_driver(buffer, name, room, value, size_ret);
    }
}

//@ clmGetImageInfo
static inline cl_int CL_API_CALL clmGetImageInfo(cl_mem image, cl_image_info name, size_t room, void *value,
                                                 size_t *size_ret)
{
    return clGetImageInfo(clm_parent(image), name, room, value, size_ret);
}

//@ clm_narrow_flags
/* Checks that a view asks for no access that its parent lacks, and adds the flags that it inherits. */
static inline cl_int clm_narrow_flags(cl_mem_flags *flags, cl_mem_flags parent)
{
    const cl_mem_flags device_access = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
    const cl_mem_flags host_access = CLM_HOST_WRITE_ONLY | CLM_HOST_READ_ONLY | CLM_HOST_NO_ACCESS;
    const cl_mem_flags host_pointer = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    cl_mem_flags device = *flags & device_access, host = *flags & host_access;
    if ((*flags & host_pointer) || (device & (device - 1)) || (host & (host - 1)))
        return CL_INVALID_VALUE;
    if (device && (parent & (CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)) && !(device & parent))
        return CL_INVALID_VALUE;
    if (host && host != CLM_HOST_NO_ACCESS && (parent & host_access) && !(host & parent))
        return CL_INVALID_VALUE;
    *flags |= parent & (host_pointer | (device ? 0 : device_access) | (host ? 0 : host_access));
    return CL_SUCCESS;
}

//@ clm_describe
/* Fills in a view's place and flags, or says why clCreateSubBuffer would refuse them. */
static inline cl_int clm_describe(clm_view *view, cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region)
{
    cl_mem_object_type type = 0;
    cl_mem whole = NULL;
    cl_mem_flags parent_flags = 0;
    size_t room = 0, start = 0;
    if (clmGetMemObjectInfo(parent, CL_MEM_TYPE, sizeof type, &type, NULL) ||
        clmGetMemObjectInfo(parent, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof whole, &whole, NULL) ||
        clmGetMemObjectInfo(parent, CL_MEM_FLAGS, sizeof parent_flags, &parent_flags, NULL) ||
        clmGetMemObjectInfo(parent, CL_MEM_SIZE, sizeof room, &room, NULL) || type != CL_MEM_OBJECT_BUFFER)
        return CL_INVALID_MEM_OBJECT;
    if (whole && (!CLM_NESTS || clmGetMemObjectInfo(parent, CL_MEM_OFFSET, sizeof start, &start, NULL)))
        return CL_INVALID_MEM_OBJECT;
    if (!region)
        return CL_INVALID_VALUE;
    if (region->size == 0)
        return CL_INVALID_BUFFER_SIZE;
    if (region->origin > room || region->size > room - region->origin)
        return CL_INVALID_VALUE;
    view->parent = whole ? whole : parent;
    view->offset = start + region->origin;
    view->size = region->size;
    view->flags = flags;
    return clm_narrow_flags(&view->flags, parent_flags);
}

//@ clm_spans_devices
/* Several devices may write one allocation at once only through distinct objects. */
static inline int clm_spans_devices(cl_mem buffer)
{
    cl_context context;
    cl_uint devices = 0;
    if (clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof context, &context, NULL) == CL_SUCCESS)
        clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof devices, &devices, NULL);
    return devices > 1;
}

//@ clm_is_watched
static inline int clm_is_watched(void)
{
    enum { CLM_UNKNOWN, CLM_NO, CLM_YES };
    static cl_ushort answer;
#ifdef __linux__
    if (CLM_PEEK(&answer) == CLM_UNKNOWN)
        CLM_POKE(&answer, (cl_ushort)(getenv("CLMIGRATE_SHIM_VIEWS") ? CLM_YES : CLM_NO));
#endif
    return CLM_PEEK(&answer) == CLM_YES;
}

//@ clm_new_view
static inline cl_mem clm_new_view(cl_mem buffer, cl_mem_flags flags, const void *region, cl_int *errcode_ret)
{
    clm_view *view = (clm_view *)CLM_CALLOC(1, sizeof *view);
    cl_int status = view ? clm_describe(view, buffer, flags, (const cl_buffer_region *)region) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        status = clm_enlist(view);
    if (status == CL_SUCCESS && (status = clRetainMemObject(view->parent)) != CL_SUCCESS)
        clm_delist(view);
    clm_report(errcode_ret, status);
    if (status != CL_SUCCESS) {
        CLM_FREE(view);
        return NULL;
    }
    view->references = 1;
    view->watched = clm_is_watched();
    return (cl_mem)(void *)((char *)view + 1);
}

//@ clmCreateView
static inline cl_mem CL_API_CALL clmCreateView(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                               const void *info, cl_int *errcode_ret)
{
    if (type != CL_BUFFER_CREATE_TYPE_REGION || clm_spans_devices(clm_parent(buffer)))
        return clCreateSubBuffer(clm_parent(buffer), flags, type, info, errcode_ret);
    return clm_new_view(buffer, flags, info, errcode_ret);
}

//@ clmCreateSubBuffer
/* The driver's own sub-buffer wherever it gives one, and a view where it refuses only the origin. */
static inline cl_mem CL_API_CALL clmCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                                    const void *info, cl_int *errcode_ret)
{
    cl_int status = CL_INVALID_MEM_OBJECT;
    /* The shim of `clmigrate run` takes this call, and learns from it that a refusal is no fault. */
    if (!clm_view_of(buffer) && clm_is_watched())
        (void)clGetMemObjectInfo(buffer, 0x80000000u, 0, NULL, NULL);
    cl_mem made = clm_view_of(buffer) ? NULL : clCreateSubBuffer(buffer, flags, type, info, &status);
    int may_be_view = status == CL_MISALIGNED_SUB_BUFFER_OFFSET || (CLM_NESTS && status == CL_INVALID_MEM_OBJECT);
    if (may_be_view && type == CL_BUFFER_CREATE_TYPE_REGION && !clm_spans_devices(clm_parent(buffer)))
        return clm_new_view(buffer, flags, info, errcode_ret);
    clm_report(errcode_ret, status);
    return made;
}

//@ clmRetainMemObject
CLM_SHARED_BEGIN
CLM_SHARED cl_int CL_API_CALL clmRetainMemObject(cl_mem buffer)
{
    clm_view *view = clm_view_of(buffer);
    if (!view)
        return clRetainMemObject(buffer);
    (void)CLM_ADD(&view->references, 1);
    return CL_SUCCESS;
}
CLM_SHARED_END

//@ clmReleaseMemObject
CLM_SHARED_BEGIN
CLM_SHARED cl_int CL_API_CALL clmReleaseMemObject(cl_mem buffer)
{
    clm_view *view = clm_view_of(buffer);
    if (!view)
        return clReleaseMemObject(buffer);
    if (CLM_ADD(&view->references, -1) > 0)
        return CL_SUCCESS;
    clm_delist(view);
    while (view->mappings) {
        clm_mapping *first = view->mappings;
        view->mappings = first->next;
        CLM_FREE(first);
    }
    if (view->sub_buffer)
        clReleaseMemObject((cl_mem)view->sub_buffer);
    cl_int status = clReleaseMemObject(view->parent);
    CLM_FREE(view);
    return status;
}
CLM_SHARED_END

//@ clmSetMemObjectDestructorCallback
static inline cl_int CL_API_CALL clmSetMemObjectDestructorCallback(cl_mem buffer,
                                                                   void(CL_CALLBACK *notify)(cl_mem, void *),
                                                                   void *user_data)
{
    cl_int status = clm_make_real(&buffer);
    return status != CL_SUCCESS ? status : clSetMemObjectDestructorCallback(buffer, notify, user_data);
}
