/* Images. One that is made from a slice lies on a buffer of its own, which no command uses: each command gets
 * an image that is made for it, on a stage. */
#include "emulate/job.h"

#include "track/state.h"

typedef struct {
    cl_context context;
    bool with_properties;
    const cl_mem_properties *properties;
    cl_mem_flags flags;
    const cl_image_format *format;
    void *host;
    cl_int *status;
} ImageOrder;

static cl_mem create(const ImageOrder *order, const cl_image_desc *shape)
{
    if (order->with_properties)
        return below.clCreateImageWithProperties(order->context, order->properties, order->flags, order->format, shape,
                                                 order->host, order->status);
    return below.clCreateImage(order->context, order->flags, order->format, shape, order->host, order->status);
}

static cl_mem create_on_slice(const ImageOrder *order, cl_image_desc shape, const Area *slice)
{
    shape.buffer = below.clCreateBuffer(order->context, slice->access, range_size(slice->range), NULL, order->status);
    cl_mem image = shape.buffer ? create(order, &shape) : NULL;
    release_buffer_later(shape.buffer);
    return image;
}

static void note_image(cl_mem image, const ImageOrder *order, const cl_image_desc *shape, Area *storage)
{
    Area *area = area_add_child(image, storage, 0, range_size(storage->range), order->flags);
    if (!storage->emulated)
        return;
    area_emulate(area, storage->object.made);
    area->recipe = allocate(sizeof *area->recipe);
    *area->recipe = (ImageRecipe){*order->format, storage->recipe ? storage->recipe->shape : *shape};
    below.clRetainMemObject(storage->object.handle);
}

static cl_mem create_image(const ImageOrder *order, const cl_image_desc *shape)
{
    if (!shape || !shape->buffer)
        return create(order, shape);
    emulation_lock();
    Area *storage = area_as_parent(shape->buffer);
    bool on_slice = storage && storage->emulated && !storage->recipe;
    cl_mem image = on_slice ? create_on_slice(order, *shape, storage) : create(order, shape);
    if (image && storage)
        note_image(image, order, shape, storage);
    record_release(storage);
    emulation_unlock();
    return image;
}

cl_mem emulate_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                             const cl_image_desc *shape, void *host, cl_int *status)
{
    return create_image(&(ImageOrder){context, false, NULL, flags, format, host, status}, shape);
}

cl_mem emulate_clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                           const cl_image_format *format, const cl_image_desc *shape, void *host,
                                           cl_int *status)
{
    return create_image(&(ImageOrder){context, true, properties, flags, format, host, status}, shape);
}

static Touch whole_image(cl_mem image, unsigned use)
{
    return (Touch){.handle = image, .use = use, .reach = REACH_OBJECT};
}

cl_int emulate_clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                  const size_t *region, size_t row, size_t slice, void *host, ORDERING)
{
    Touch from = whole_image(image, READS | BY_HOST);
    Job job = {ORDERED, .blocking = blocking, .touches = &from, .touch_count = 1};
    if (job_begin(&job))
        job.status =
            below.clEnqueueReadImage(queue, from.handle, job.blocking, origin, region, row, slice, host, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking, const size_t *origin,
                                   const size_t *region, size_t row, size_t slice, const void *host, ORDERING)
{
    Touch to = whole_image(image, WRITES | BY_HOST);
    Job job = {ORDERED, .blocking = blocking, .touches = &to, .touch_count = 1};
    if (job_begin(&job))
        job.status =
            below.clEnqueueWriteImage(queue, to.handle, job.blocking, origin, region, row, slice, host, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *color, const size_t *origin,
                                  const size_t *region, ORDERING)
{
    Touch to = whole_image(image, WRITES);
    Job job = {ORDERED, .touches = &to, .touch_count = 1};
    if (job_begin(&job))
        job.status = below.clEnqueueFillImage(queue, to.handle, color, origin, region, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueCopyImage(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *from,
                                  const size_t *to, const size_t *region, ORDERING)
{
    Touch ends[] = {whole_image(source, READS), whole_image(target, WRITES)};
    Job job = {ORDERED, .touches = ends, .touch_count = 2};
    if (job_begin(&job))
        job.status = below.clEnqueueCopyImage(queue, ends[0].handle, ends[1].handle, from, to, region, SENT(job));
    return job_end(&job);
}

/* The bytes of a buffer that a region of an image takes. Some drivers want them at a whole pixel. */
static Touch pixels_in(cl_mem buffer, unsigned use, size_t offset, cl_mem image, const size_t *region)
{
    Touch touch = {.handle = buffer, .use = use, .offset = offset};
    size_t pixel = 0;
    if (!region || below.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL) != CL_SUCCESS)
        return touch;
    touch.size = pixel;
    for (int i = 0; i < 3; i++)
        if (__builtin_mul_overflow(touch.size, region[i], &touch.size))
            touch.size = SIZE_MAX;
    touch.grain = pixel && offset % pixel == 0 ? pixel : 0;
    return touch;
}

cl_int emulate_clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer, const size_t *origin,
                                          const size_t *region, size_t offset, ORDERING)
{
    Touch ends[] = {whole_image(image, READS), pixels_in(buffer, WRITES, offset, image, region)};
    Job job = {ORDERED, .touches = ends, .touch_count = 2};
    if (job_begin(&job))
        job.status = below.clEnqueueCopyImageToBuffer(queue, ends[0].handle, ends[1].handle, origin, region,
                                                      ends[1].offset, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                                          const size_t *origin, const size_t *region, ORDERING)
{
    Touch ends[] = {pixels_in(buffer, READS, offset, image, region), whole_image(image, WRITES)};
    Job job = {ORDERED, .touches = ends, .touch_count = 2};
    if (job_begin(&job))
        job.status = below.clEnqueueCopyBufferToImage(queue, ends[0].handle, ends[1].handle, ends[0].offset, origin,
                                                      region, SENT(job));
    return job_end(&job);
}
