/* The making and counting of buffers, sub-buffers, images and pipes. */
#include "intercept/intercept.h"

#include "checks/check.h"
#include "intercept/causes.h"
#include "trace/writer.h"
#include "track/devices.h"
#include "track/journal.h"
#include "track/state.h"

#include <string.h>

static void note_handle(cl_mem handle)
{
    shim_lock();
    NOTIFY(passing_handle, handle);
    shim_unlock();
}

/* Commands on an object that wraps SVM change that SVM under another name. */
static Memory *add_memory(cl_mem handle, size_t size, cl_mem_flags flags, const void *host, Site site)
{
    Memory *wrapped = flags & CL_MEM_USE_HOST_PTR ? svm_holding(host) : NULL;
    if (wrapped)
        wrapped->escaped = true;
    Memory *memory = memory_add(handle, size, flags, site);
    if (flags & CL_MEM_USE_HOST_PTR && host)
        NOTIFY(wrapped, memory, host);
    return memory;
}

static void note_buffer(cl_mem buffer, cl_context context, cl_mem_flags flags, size_t size, const void *host)
{
    Site site = site_here();
    if (settings.trace && !host && !inside_callback())
        fill_buffer(context, buffer, size);
    shim_lock();
    Memory *memory = add_memory(buffer, size, flags, host, site);
    if (settings.trace && host && !svm_holding(host))
        trace_created(memory, host);
    shim_unlock();
}

INTERCEPT_CREATION(cl_mem, clCreateBuffer,
                   (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status),
                   (context, flags, size, host, status), note_buffer(handle, context, flags, size, host))

/* A buffer with properties may be imported, with contents that a fill would destroy. */
static void note_imported(cl_mem buffer, cl_mem_flags flags, size_t size, const void *host)
{
    Site site = site_here();
    shim_lock();
    add_memory(buffer, size, flags, host, site);
    shim_unlock();
}

INTERCEPT_CREATION(cl_mem, clCreateBufferWithProperties,
                   (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                    void *host, cl_int *status),
                   (context, properties, flags, size, host, status),
                   properties &&*properties ? note_imported(handle, flags, size, host)
                                            : note_buffer(handle, context, flags, size, host))

/* The support header has said that this thread's next sub-buffer is guarded. */
static _Thread_local bool next_is_guarded;

/* A view is made only for a single device. */
static bool take_guard(cl_mem parent)
{
    cl_context context;
    cl_uint devices = 0;
    if (next_is_guarded && !driver.clGetMemObjectInfo(parent, CL_MEM_CONTEXT, sizeof context, &context, NULL))
        driver.clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof devices, &devices, NULL);
    next_is_guarded = false;
    return devices == 1;
}

/* Returns whether the origin is misaligned. */
static bool check_region(cl_mem parent, const cl_buffer_region *region, bool guarded)
{
    cl_context context;
    if (driver.clGetMemObjectInfo(parent, CL_MEM_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS)
        return false;
    size_t alignment = context_alignment(context);
    shim_lock();
    if (!guarded)
        NOTIFY(creating_sub_buffer, region, alignment);
    shim_unlock();
    return region->origin % alignment != 0;
}

static void check_parent(cl_mem parent, cl_mem_flags flags)
{
    shim_lock();
    const Memory *whole = object_find(OBJECT_MEMORY, parent);
    const char *cause = whole ? cause_in_parent(whole, flags) : NULL;
    if (cause)
        NOTIFY(sub_buffer_tolerated, cause);
    shim_unlock();
}

static void note_sub_buffer(cl_mem child, cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region,
                            bool expected)
{
    Site site = site_here();
    shim_lock();
    Memory *whole = object_find(OBJECT_MEMORY, parent), *memory = memory_add(child, region->size, flags, site);
    if (whole)
        memory_set_parent(memory, whole, region->origin, region->size);
    journal_totals()->sub_buffers++;
    NOTIFY(sub_buffer_created, memory, expected);
    shim_unlock();
}

INTERCEPT_MAKER(cl_mem, clCreateSubBuffer,
                (cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info, cl_int *status),
                (parent, flags, type, info, status))
{
    const cl_buffer_region *region = type == CL_BUFFER_CREATE_TYPE_REGION ? info : NULL;
    note_handle(parent);
    bool guarded = take_guard(parent), misaligned = parent && region && check_region(parent, region, guarded);
    cl_mem child = NULL;
    if (guarded && region && settings.align && region->origin % settings.align)
        *status = CL_MISALIGNED_SUB_BUFFER_OFFSET; /* as that device would, so that the view is tried */
    else
        child = driver.clCreateSubBuffer(parent, flags, type, info, status);
    if (child && !guarded)
        check_parent(parent, flags);
    if (child && region)
        note_sub_buffer(child, parent, flags, region, guarded || (misaligned && settings.emulate));
    else if (guarded && (*status == CL_MISALIGNED_SUB_BUFFER_OFFSET || *status == CL_INVALID_MEM_OBJECT))
        innermost->explained = true;
    else if (parent && region)
        innermost->cause = cause_of_sub_buffer(*status, parent, flags, region);
    return child;
}

/* The region of a whole image. Returns its size in bytes, or 0 for a pipe. */
static size_t measure_image(cl_mem image, size_t *pixels)
{
    static const cl_image_info names[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE};
    size_t size = 0, count = 0;
    if (driver.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL) != CL_SUCCESS)
        return 0;
    pixels[0] = pixels[1] = pixels[2] = 1;
    for (size_t i = 0; i < sizeof names / sizeof *names && count < 3; i++) {
        size_t extent = 0;
        driver.clGetImageInfo(image, names[i], sizeof extent, &extent, NULL);
        if (extent)
            size *= pixels[count++] = extent;
    }
    return size;
}

static const char *real_channel_of(cl_mem image)
{
    cl_image_format format = {0};
    driver.clGetImageInfo(image, CL_IMAGE_FORMAT, sizeof format, &format, NULL);
    cl_channel_type type = format.image_channel_data_type;
    return type == CL_FLOAT ? "float" : type == CL_HALF_FLOAT ? "half" : NULL;
}

/* Only a trace needs an image's size. Otherwise one byte stands for the whole, so that its uses overlap.
 * A new image is filled for the trace if a context is given. */
static cl_mem note_opaque(cl_mem handle, cl_context context, cl_mem_flags flags, const void *host, cl_mem storage)
{
    if (!handle)
        return NULL;
    Site site = site_here();
    size_t pixels[3] = {0}, size = settings.trace && !storage ? measure_image(handle, pixels) : 0;
    const char *channel = settings.trace ? real_channel_of(handle) : NULL;
    if (size && context && !host && !inside_callback())
        fill_image(context, handle, pixels, size);
    shim_lock();
    Memory *parent = object_find(OBJECT_MEMORY, storage),
           *memory = add_memory(handle, size ? size : 1, flags, host, site);
    memory->opaque = true;
    memory->channel = channel;
    memcpy(memory->pixels, pixels, sizeof pixels);
    if (parent)
        memory_set_parent(memory, parent, 0, range_size(parent->range));
    shim_unlock();
    return handle;
}

INTERCEPT_MAKER(cl_mem, clCreateImage,
                (cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape,
                 void *host, cl_int *status),
                (context, flags, format, shape, host, status))
{
    cl_mem storage = shape ? shape->buffer : NULL;
    note_handle(storage);
    return note_opaque(driver.clCreateImage(context, flags, format, shape, host, status), context, flags, host,
                       storage);
}

INTERCEPT_MAKER(cl_mem, clCreateImageWithProperties,
                (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                 const cl_image_format *format, const cl_image_desc *shape, void *host, cl_int *status),
                (context, properties, flags, format, shape, host, status))
{
    cl_mem storage = shape ? shape->buffer : NULL;
    note_handle(storage);
    cl_mem image = driver.clCreateImageWithProperties(context, properties, flags, format, shape, host, status);
    /* An image with properties may be imported, and must not be filled. */
    return note_opaque(image, properties && *properties ? NULL : context, flags, host, storage);
}

INTERCEPT_CREATION(cl_mem, clCreateImage2D,
                   (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                    size_t pitch, void *host, cl_int *status),
                   (context, flags, format, width, height, pitch, host, status),
                   note_opaque(handle, context, flags, host, NULL))

INTERCEPT_CREATION(cl_mem, clCreateImage3D,
                   (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                    size_t depth, size_t row_pitch, size_t slice_pitch, void *host, cl_int *status),
                   (context, flags, format, width, height, depth, row_pitch, slice_pitch, host, status),
                   note_opaque(handle, context, flags, host, NULL))

INTERCEPT_CREATION(cl_mem, clCreatePipe,
                   (cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties *properties, cl_int *status),
                   (context, flags, packet_size, packets, properties, status),
                   note_opaque(handle, context, flags, NULL, NULL))

INTERCEPT_COUNT(cl_mem, clRetainMemObject, (note_handle(handle), note_retain(OBJECT_MEMORY, handle)))
INTERCEPT_COUNT(cl_mem, clReleaseMemObject, (note_handle(handle), note_release(OBJECT_MEMORY, handle)))

INTERCEPT(clGetMemObjectInfo, (cl_mem memory, cl_mem_info name, size_t room, void *value, size_t *size),
          (memory, name, room, value, size))
{
    if (name == VIEW_GUARD_QUERY) {
        next_is_guarded = true;
        return CL_SUCCESS;
    }
    note_handle(memory);
    return driver.clGetMemObjectInfo(memory, name, room, value, size);
}

INTERCEPT_QUERY(clGetImageInfo, (cl_mem image, cl_image_info name, size_t room, void *value, size_t *size),
                (image, name, room, value, size))

typedef void(CL_CALLBACK *Destructor)(cl_mem, void *);

INTERCEPT(clSetMemObjectDestructorCallback, (cl_mem memory, Destructor notify, void *data), (memory, notify, data))
{
    shim_lock();
    NOTIFY(passing_handle, memory);
    const Memory *known = object_find(OBJECT_MEMORY, memory);
    if (known)
        NOTIFY(destructor_set, known->root);
    shim_unlock();
    return driver.clSetMemObjectDestructorCallback(memory, notify, data);
}
