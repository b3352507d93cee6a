/* The making of buffers and sub-buffers, and what can be asked of a slice. */
#include "emulate/areas.h"

#include <string.h>

static cl_mem note_root(cl_mem buffer, size_t size, cl_mem_flags flags, bool imported)
{
    if (!buffer)
        return NULL;
    emulation_lock();
    area_add_root(buffer, size, flags)->exposed |= imported;
    emulation_unlock();
    return buffer;
}

cl_mem emulate_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status)
{
    return note_root(below.clCreateBuffer(context, flags, size, host, status), size, flags, false);
}

cl_mem emulate_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                            size_t size, void *host, cl_int *status)
{
    cl_mem buffer = below.clCreateBufferWithProperties(context, properties, flags, size, host, status);
    return note_root(buffer, size, flags, properties && *properties);
}

/* The driver judges the parent and the flags, and whether a sub-buffer may have one of its own. */
static cl_mem create_slice(const Area *parent, cl_mem_flags flags, const cl_buffer_region *region, cl_int *status)
{
    static const cl_buffer_region first_byte = {0, 1};
    cl_mem slice =
        below.clCreateSubBuffer(parent->object.handle, flags, CL_BUFFER_CREATE_TYPE_REGION, &first_byte, status);
    if (!slice || (region->size && bytes_fit(region->origin, region->size, range_size(parent->range))))
        return slice;
    release_buffer_later(slice);
    if (status)
        *status = region->size ? CL_INVALID_VALUE : CL_INVALID_BUFFER_SIZE;
    return NULL;
}

cl_mem emulate_clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                 cl_int *status)
{
    const cl_buffer_region *region = type == CL_BUFFER_CREATE_TYPE_REGION ? info : NULL;
    emulation_lock();
    Area *parent = region ? area_as_parent(handle) : NULL;
    bool emulated = parent && (parent->emulated || region->origin % parent->root->devices->alignment);
    cl_mem child = emulated ? create_slice(parent, flags, region, status)
                            : below.clCreateSubBuffer(handle, flags, type, info, status);
    Area *area = child && parent ? area_add_child(child, parent, region->origin, region->size, flags) : NULL;
    if (area && emulated)
        area_emulate(area, listener.sliced ? site_here() : (Site){0});
    if (area && emulated && listener.sliced)
        listener.sliced(&area->object.made, region);
    record_release(parent);
    emulation_unlock();
    return child;
}

cl_int emulate_clRetainMemObject(cl_mem handle)
{
    emulation_lock();
    Area *area = area_of(handle);
    if (area && !area->adopted)
        area->object.references++;
    emulation_unlock();
    return below.clRetainMemObject(handle);
}

cl_int emulate_clReleaseMemObject(cl_mem handle)
{
    emulation_lock();
    Area *area = area_of(handle);
    if (area && !area->adopted)
        record_release(area);
    emulation_unlock();
    return below.clReleaseMemObject(handle);
}

cl_int emulate_clSetMemObjectDestructorCallback(cl_mem handle, void(CL_CALLBACK *notify)(cl_mem, void *), void *data)
{
    emulation_lock();
    Area *area = area_of(handle);
    if (area)
        area_watch(area);
    emulation_unlock();
    return below.clSetMemObjectDestructorCallback(handle, notify, data);
}

static cl_uint count_maps(const Area *area)
{
    cl_uint count = 0;
    for (const OpenMap *map = area->maps; map; map = map->next)
        count++;
    return count;
}

static char *host_pointer_of(const Area *area)
{
    char *pointer = NULL;
    below.clGetMemObjectInfo(area->root->object.handle, CL_MEM_HOST_PTR, sizeof pointer, &pointer, NULL);
    return pointer ? pointer + area->range.start : NULL;
}

static cl_mem_flags flags_of(const Area *area, cl_mem_flags own)
{
    cl_mem_flags inherited = 0;
    below.clGetMemObjectInfo(area->root->object.handle, CL_MEM_FLAGS, sizeof inherited, &inherited, NULL);
    return own | (inherited & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR));
}

#define ANSWER(type, answer) memcpy(value, &(type){answer}, sizeof(type))

static void correct_answer(const Area *area, cl_mem_info name, void *value)
{
    if (name == CL_MEM_SIZE && !area->recipe)
        ANSWER(size_t, range_size(area->range));
    else if (name == CL_MEM_OFFSET && !area->recipe)
        ANSWER(size_t, area->range.start - area->parent->range.start);
    else if (name == CL_MEM_HOST_PTR)
        ANSWER(char *, host_pointer_of(area));
    else if (name == CL_MEM_MAP_COUNT)
        ANSWER(cl_uint, count_maps(area));
    else if (name == CL_MEM_ASSOCIATED_MEMOBJECT)
        ANSWER(cl_mem, area->parent->object.handle);
    else if (name == CL_MEM_FLAGS && area->recipe)
        ANSWER(cl_mem_flags, flags_of(area, *(cl_mem_flags *)value));
}

static void answer_for_slice(cl_mem handle, cl_mem_info name, void *value)
{
    if (!value || !slices_were_made())
        return;
    emulation_lock();
    const Area *area = area_of(handle);
    if (area && area->emulated)
        correct_answer(area, name, value);
    emulation_unlock();
}

cl_int emulate_clGetMemObjectInfo(cl_mem handle, cl_mem_info name, size_t room, void *value, size_t *size)
{
    cl_int status = below.clGetMemObjectInfo(handle, name, room, value, size);
    if (status == CL_SUCCESS)
        answer_for_slice(handle, name, value);
    return status;
}

cl_int emulate_clGetImageInfo(cl_mem handle, cl_image_info name, size_t room, void *value, size_t *size)
{
    cl_int status = below.clGetImageInfo(handle, name, room, value, size);
    if (status == CL_SUCCESS && name == CL_IMAGE_BUFFER)
        answer_for_slice(handle, CL_MEM_ASSOCIATED_MEMOBJECT, value);
    return status;
}
