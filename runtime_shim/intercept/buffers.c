/* The making and counting of buffers, sub-buffers, images and pipes. */
#include "intercept/intercept.h"

#include "checks/check.h"
#include "trace/writer.h"
#include "track/devices.h"
#include "track/journal.h"
#include "track/state.h"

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
    return memory_add(handle, size, flags, site);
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

static void check_region(cl_mem parent, const cl_buffer_region *region)
{
    cl_context context;
    if (driver.clGetMemObjectInfo(parent, CL_MEM_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS)
        return;
    size_t alignment = context_alignment(context);
    shim_lock();
    NOTIFY(creating_sub_buffer, region, alignment);
    shim_unlock();
}

static void note_sub_buffer(cl_mem child, cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region)
{
    Site site = site_here();
    shim_lock();
    Memory *whole = object_find(OBJECT_MEMORY, parent), *memory = memory_add(child, region->size, flags, site);
    if (whole)
        memory_set_parent(memory, whole, region->origin, region->size);
    journal_totals()->sub_buffers++;
    NOTIFY(sub_buffer_created, memory);
    shim_unlock();
}

INTERCEPT(cl_mem, clCreateSubBuffer,
          (cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *info, cl_int *status),
          (parent, flags, type, info, status))
{
    const cl_buffer_region *region = type == CL_BUFFER_CREATE_TYPE_REGION ? info : NULL;
    note_handle(parent);
    if (parent && region)
        check_region(parent, region);
    cl_mem child = driver.clCreateSubBuffer(parent, flags, type, info, status);
    if (child && region)
        note_sub_buffer(child, parent, flags, region);
    return child;
}

/* With no addressable bytes, one byte stands for the whole, so that its uses overlap. */
static cl_mem note_opaque(cl_mem handle, cl_mem_flags flags, const void *host, cl_mem storage)
{
    if (!handle)
        return NULL;
    Site site = site_here();
    shim_lock();
    Memory *parent = object_find(OBJECT_MEMORY, storage), *memory = add_memory(handle, 1, flags, host, site);
    memory->opaque = true;
    if (parent)
        memory_set_parent(memory, parent, 0, range_size(parent->range));
    shim_unlock();
    return handle;
}

INTERCEPT(cl_mem, clCreateImage,
          (cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape,
           void *host, cl_int *status),
          (context, flags, format, shape, host, status))
{
    cl_mem storage = shape ? shape->buffer : NULL;
    note_handle(storage);
    return note_opaque(driver.clCreateImage(context, flags, format, shape, host, status), flags, host, storage);
}

INTERCEPT(cl_mem, clCreateImageWithProperties,
          (cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, const cl_image_format *format,
           const cl_image_desc *shape, void *host, cl_int *status),
          (context, properties, flags, format, shape, host, status))
{
    cl_mem storage = shape ? shape->buffer : NULL;
    note_handle(storage);
    cl_mem image = driver.clCreateImageWithProperties(context, properties, flags, format, shape, host, status);
    return note_opaque(image, flags, host, storage);
}

INTERCEPT_CREATION(cl_mem, clCreateImage2D,
                   (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                    size_t pitch, void *host, cl_int *status),
                   (context, flags, format, width, height, pitch, host, status), note_opaque(handle, flags, host, NULL))

INTERCEPT_CREATION(cl_mem, clCreateImage3D,
                   (cl_context context, cl_mem_flags flags, const cl_image_format *format, size_t width, size_t height,
                    size_t depth, size_t row_pitch, size_t slice_pitch, void *host, cl_int *status),
                   (context, flags, format, width, height, depth, row_pitch, slice_pitch, host, status),
                   note_opaque(handle, flags, host, NULL))

INTERCEPT_CREATION(cl_mem, clCreatePipe,
                   (cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties *properties, cl_int *status),
                   (context, flags, packet_size, packets, properties, status), note_opaque(handle, flags, NULL, NULL))

INTERCEPT_COUNT(cl_mem, clRetainMemObject, (note_handle(handle), note_retain(OBJECT_MEMORY, handle)))
INTERCEPT_COUNT(cl_mem, clReleaseMemObject, (note_handle(handle), note_release(OBJECT_MEMORY, handle)))

INTERCEPT(cl_int, clGetMemObjectInfo, (cl_mem memory, cl_mem_info name, size_t room, void *value, size_t *size),
          (memory, name, room, value, size))
{
    note_handle(memory);
    return driver.clGetMemObjectInfo(memory, name, room, value, size);
}

typedef void(CL_CALLBACK *Destructor)(cl_mem, void *);

INTERCEPT(cl_int, clSetMemObjectDestructorCallback, (cl_mem memory, Destructor notify, void *data),
          (memory, notify, data))
{
    note_handle(memory);
    return driver.clSetMemObjectDestructorCallback(memory, notify, data);
}
