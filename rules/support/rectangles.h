//@ omit
/* Commands on a box of bytes. A view's offset is added to the first two coordinates, as bytes and rows. */
//@ clm_translate_box
typedef struct clm_box {
    cl_mem buffer;
    const size_t *origin;
    size_t row_pitch, slice_pitch;
    size_t moved[3]; /* the origin in the parent */
} clm_box;

/* How far a place in a box's coordinates lies from the start of its buffer. */
static inline size_t clm_distance(const clm_box *box, const size_t *region, size_t bytes, size_t rows, size_t slices)
{
    size_t row = box->row_pitch ? box->row_pitch : region[0];
    size_t slice = box->slice_pitch ? box->slice_pitch : clm_multiply_add(region[1], row, 0);
    return clm_multiply_add(slices, slice, clm_multiply_add(rows, row, bytes));
}

/* Turns a box in a view into the same bytes of its parent. */
static inline cl_int clm_translate_box(clm_box *box, const size_t *region, cl_mem_flags forbidden)
{
    const clm_view *view = clm_view_of(box->buffer);
    const size_t *origin = box->origin;
    if (!view)
        return CL_SUCCESS;
    if (!origin || !region || !region[0] || !region[1] || !region[2])
        return CL_INVALID_VALUE;
    size_t row = box->row_pitch ? box->row_pitch : region[0];
    size_t start = clm_distance(box, region, origin[0], origin[1], origin[2]);
    size_t size = clm_distance(box, region, region[0], region[1] - 1, region[2] - 1);
    box->moved[0] = (origin[0] + view->offset) % row;
    box->moved[1] = origin[1] + (origin[0] + view->offset) / row;
    box->moved[2] = origin[2];
    box->origin = box->moved;
    return clm_translate(&box->buffer, &start, size, forbidden);
}

//@ clmEnqueueReadBufferRect
static inline cl_int CL_API_CALL clmEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                          const size_t *origin, const size_t *host_origin,
                                                          const size_t *region, size_t row_pitch, size_t slice_pitch,
                                                          size_t host_row_pitch, size_t host_slice_pitch, void *host,
                                                          cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    clm_box box = {buffer, origin, row_pitch, slice_pitch, {0, 0, 0}};
    cl_int status = clm_translate_box(&box, region, CLM_HOST_WRITE_ONLY | CLM_HOST_NO_ACCESS);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueReadBufferRect(queue, box.buffer, blocking, box.origin, host_origin, region, row_pitch, slice_pitch,
                                   host_row_pitch, host_slice_pitch, host, waits, wait_list, event);
}

//@ clmEnqueueWriteBufferRect
static inline cl_int CL_API_CALL clmEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                                           const size_t *origin, const size_t *host_origin,
                                                           const size_t *region, size_t row_pitch, size_t slice_pitch,
                                                           size_t host_row_pitch, size_t host_slice_pitch,
                                                           const void *host, cl_uint waits, const cl_event *wait_list,
                                                           cl_event *event)
{
    clm_box box = {buffer, origin, row_pitch, slice_pitch, {0, 0, 0}};
    cl_int status = clm_translate_box(&box, region, CLM_HOST_READ_ONLY | CLM_HOST_NO_ACCESS);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueWriteBufferRect(queue, box.buffer, blocking, box.origin, host_origin, region, row_pitch,
                                    slice_pitch, host_row_pitch, host_slice_pitch, host, waits, wait_list, event);
}

//@ clmEnqueueCopyBufferRect
static inline cl_int clm_copy_box(cl_command_queue queue, const clm_box *from, const clm_box *to, const size_t *region,
                                  cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    return clEnqueueCopyBufferRect(queue, from->buffer, to->buffer, from->origin, to->origin, region, from->row_pitch,
                                   from->slice_pitch, to->row_pitch, to->slice_pitch, waits, wait_list, event);
}

static inline size_t clm_row_start(const clm_box *box, const size_t *region, size_t row)
{
    return clm_distance(box, region, box->origin[0], box->origin[1] + row % region[1],
                        box->origin[2] + row / region[1]);
}

/* Whether two boxes in one buffer share a byte. The rows of each come in order. */
static inline int clm_boxes_overlap(const clm_box *a, const clm_box *b, const size_t *region)
{
    const size_t rows = region[1] * region[2];
    size_t in_a = 0, in_b = 0;
    while (in_a < rows && in_b < rows) {
        size_t first = clm_row_start(a, region, in_a), second = clm_row_start(b, region, in_b);
        if ((first < second ? second - first : first - second) < region[0])
            return 1;
        ++*(first < second ? &in_a : &in_b);
    }
    return 0;
}

static inline cl_int CL_API_CALL clmEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                                          const size_t *from_origin, const size_t *to_origin,
                                                          const size_t *region, size_t from_row_pitch,
                                                          size_t from_slice_pitch, size_t to_row_pitch,
                                                          size_t to_slice_pitch, cl_uint waits,
                                                          const cl_event *wait_list, cl_event *event)
{
    clm_box source = {from, from_origin, from_row_pitch, from_slice_pitch, {0, 0, 0}};
    clm_box target = {to, to_origin, to_row_pitch, to_slice_pitch, {0, 0, 0}};
    if (clm_translate_box(&source, region, 0) || clm_translate_box(&target, region, 0))
        return CL_INVALID_VALUE;
    int is_alike = from_row_pitch == to_row_pitch && from_slice_pitch == to_slice_pitch;
    int is_shared =
        source.buffer == target.buffer && (clm_view_of(from) || clm_view_of(to)) && from_origin && to_origin;
    cl_int status = CL_MEM_COPY_OVERLAP;
    if (!is_shared || is_alike || from == to)
        status = clm_copy_box(queue, &source, &target, region, waits, wait_list, event);
    if (!is_shared || status != CL_MEM_COPY_OVERLAP || clm_boxes_overlap(&source, &target, region))
        return status;

    /* Two sub-buffers may have different pitches, but a copy within their parent may not. Some drivers also see an
     * overlap wherever a row of the box runs past the pitch. */
    const size_t corner[3] = {0, 0, 0};
    cl_event packed;
    clm_box scratch = {NULL, corner, 0, 0, {0, 0, 0}};
    scratch.buffer = clm_create_scratch(source.buffer, region[0] * region[1] * region[2], &status);
    if (status != CL_SUCCESS)
        return status;
    status = clm_copy_box(queue, &source, &scratch, region, waits, wait_list, &packed);
    if (status == CL_SUCCESS) {
        status = clm_copy_box(queue, &scratch, &target, region, 1, &packed, event);
        clReleaseEvent(packed);
    }
    clReleaseMemObject(scratch.buffer);
    return status;
}
