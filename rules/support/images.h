//@ omit
/* Where a buffer meets an image. Copies take an offset; an image that is made from a buffer does not. */
//@ clm_translate_pixels
/* Turns the bytes of a view that hold a region of an image into the same bytes of its parent. */
static inline cl_int clm_translate_pixels(cl_mem *buffer, size_t *offset, cl_mem image, const size_t *region)
{
    size_t pixel = 0;
    if (!clm_view_of(*buffer))
        return CL_SUCCESS;
    if (clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL) != CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    /* A region large enough to overflow here lies outside the image, so the driver refuses it. */
    return region ? clm_translate(buffer, offset, pixel * region[0] * region[1] * region[2], 0) : CL_INVALID_VALUE;
}

//@ clmEnqueueCopyBufferToImage
static inline cl_int CL_API_CALL clmEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                                             size_t offset, const size_t *origin, const size_t *region,
                                                             cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    cl_int status = clm_translate_pixels(&buffer, &offset, image, region);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueCopyBufferToImage(queue, buffer, image, offset, origin, region, waits, wait_list, event);
}

//@ clmEnqueueCopyImageToBuffer
static inline cl_int CL_API_CALL clmEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                                             const size_t *origin, const size_t *region, size_t offset,
                                                             cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    cl_int status = clm_translate_pixels(&buffer, &offset, image, region);
    if (status != CL_SUCCESS)
        return status;
    return clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, offset, waits, wait_list, event);
}

//@ clmCreateImage
#ifdef CL_VERSION_1_2
static inline cl_mem CL_API_CALL clmCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                                                const cl_image_desc *description, void *host, cl_int *errcode_ret)
{
    if (!description || !clm_view_of(description->buffer))
        return clCreateImage(context, flags, format, description, host, errcode_ret);
    cl_image_desc real = *description;
    cl_int status = clm_make_real(&real.buffer);
    clm_report(errcode_ret, status);
    return status != CL_SUCCESS ? NULL : clCreateImage(context, flags, format, &real, host, errcode_ret);
}
#endif

//@ clmCreateImageWithProperties
#ifdef CL_VERSION_3_0
static inline cl_mem CL_API_CALL clmCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                                              cl_mem_flags flags, const cl_image_format *format,
                                                              const cl_image_desc *description, void *host,
                                                              cl_int *errcode_ret)
{
    if (!description || !clm_view_of(description->buffer))
        return clCreateImageWithProperties(context, properties, flags, format, description, host, errcode_ret);
    cl_image_desc real = *description;
    cl_int status = clm_make_real(&real.buffer);
    clm_report(errcode_ret, status);
    return status != CL_SUCCESS
               ? NULL
               : clCreateImageWithProperties(context, properties, flags, format, &real, host, errcode_ret);
}
#endif
