#include "intercept/causes.h"

#include <stdarg.h>
#include <stdio.h>

enum { CAUSE_SIZE = 160 };

static const char nested[] = "the parent is itself a sub-buffer";

__attribute__((format(printf, 1, 2))) static const char *cause(const char *format, ...)
{
    static _Thread_local char text[CAUSE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return text;
}

static const char *cause_in_flags(cl_mem_flags flags, cl_mem_flags parent_flags)
{
    static const struct {
        const char *name;
        cl_mem_flags flag, forbids;
    } limits[] = {
        {"CL_MEM_READ_ONLY", CL_MEM_READ_ONLY, CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY},
        {"CL_MEM_WRITE_ONLY", CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE | CL_MEM_READ_ONLY},
        {"CL_MEM_HOST_READ_ONLY", CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY},
        {"CL_MEM_HOST_WRITE_ONLY", CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY},
        {"CL_MEM_HOST_NO_ACCESS", CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY},
    };
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (parent_flags & limits[i].flag && flags & limits[i].forbids)
            return cause("its flags ask for more than the parent's %s allows", limits[i].name);
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        return "its flags name a host pointer, which a sub-buffer can only inherit";
    return NULL;
}

const char *cause_in_parent(const Memory *parent, cl_mem_flags flags)
{
    return parent->root != parent ? nested : cause_in_flags(flags, parent->flags);
}

const char *cause_of_sub_buffer(cl_int status, cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region)
{
    cl_mem grandparent = NULL;
    cl_mem_flags parent_flags = 0;
    size_t size = 0;
    if (driver.clGetMemObjectInfo(parent, CL_MEM_SIZE, sizeof size, &size, NULL) != CL_SUCCESS)
        return NULL;
    driver.clGetMemObjectInfo(parent, CL_MEM_FLAGS, sizeof parent_flags, &parent_flags, NULL);
    driver.clGetMemObjectInfo(parent, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof grandparent, &grandparent, NULL);
    if (status == CL_INVALID_MEM_OBJECT && grandparent)
        return nested;
    if (!region->size)
        return "the region's size is 0";
    if (status != CL_INVALID_VALUE)
        return NULL;
    if (!bytes_fit(region->origin, region->size, size))
        return cause("%zu bytes at origin %zu end past a parent of %zu bytes", region->size, region->origin, size);
    return cause_in_flags(flags, parent_flags);
}

static const char *cause_in_bounds(const Request *request)
{
    for (int i = 0; request->operands && request->bytes && i < OPERANDS; i++) {
        const Memory *memory = object_find(OBJECT_MEMORY, request->operands[i].object);
        if (memory && !memory->opaque && !bytes_fit(request->offsets[i], request->bytes, range_size(memory->range)))
            return cause("%zu bytes at offset %zu end past a buffer of %zu bytes", request->bytes, request->offsets[i],
                         range_size(memory->range));
    }
    return NULL;
}

static const char *cause_in_arguments(const Kernel *kernel)
{
    for (int i = 0; i < kernel->layout->count; i++)
        if (!kernel->arguments[i].set_at)
            return cause("argument %d of kernel %.100s was never set", i, kernel->layout->name);
    return NULL;
}

const char *cause_of_command(cl_int status, const Request *request, const Command *command)
{
    if (status == CL_INVALID_KERNEL_ARGS && command->kernel)
        return cause_in_arguments(command->kernel);
    return status == CL_INVALID_VALUE ? cause_in_bounds(request) : NULL;
}
