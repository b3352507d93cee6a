/* clang-format off */
/* Views: parts of a buffer that, unlike sub-buffers, may start at any element.
 *
 * clmCreateView stands in for clCreateSubBuffer. Its result is a cl_mem that the driver must never see,
 * so each call that may receive one has a twin here: clmEnqueueReadBuffer for clEnqueueReadBuffer, and so
 * on. A twin has its original's signature and error codes, and takes plain buffers too.
 *
 * Include this file after the OpenCL headers. Without them it is empty.
 *
 * Written by clmigrate, which adds twins as the project comes to need them: run it instead of editing
 * this file. The file is yours, to use under any terms and with no notice. */

#ifdef __GNUC__
#pragma GCC diagnostic push
#ifdef __cplusplus
#pragma GCC diagnostic ignored "-Wold-style-cast"
#pragma GCC diagnostic ignored "-Wzero-as-null-pointer-constant"
#else
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#endif
#endif

#if defined(CL_VERSION_1_1) && !defined(CLMIGRATE_VIEW_H)
#define CLMIGRATE_VIEW_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define CLM_ADD(counter, amount) (_InterlockedExchangeAdd(counter, amount) + (amount))
#define CLM_LOAD(place) _InterlockedCompareExchangePointer(place, NULL, NULL)
#define CLM_PUBLISH(place, pointer) (_InterlockedCompareExchangePointer(place, pointer, NULL) == NULL)
#define CLM_PEEK(place) (*(volatile cl_ushort *)(place))
#define CLM_POKE(place, number) (CLM_PEEK(place) = (number))
#else
#define CLM_ADD(counter, amount) __atomic_add_fetch(counter, amount, __ATOMIC_ACQ_REL)
#define CLM_LOAD(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define CLM_PUBLISH(place, pointer) __sync_bool_compare_and_swap(place, (void *)NULL, (void *)(pointer))
#define CLM_PEEK(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define CLM_POKE(place, number) __atomic_store_n(place, number, __ATOMIC_RELAXED)
#endif

/* For twins that may be template arguments, which must be the same function in every file. */
#ifdef __cplusplus
#define CLM_SHARED inline
#else
#define CLM_SHARED static inline
#endif

/* The values of the CL_MEM_HOST_* flags, which headers for OpenCL 1.1 lack. */
#define CLM_HOST_WRITE_ONLY ((cl_mem_flags)1 << 7)
#define CLM_HOST_READ_ONLY ((cl_mem_flags)1 << 8)
#define CLM_HOST_NO_ACCESS ((cl_mem_flags)1 << 9)

/* A view's handle is the address of its record with the lowest bit set, which no driver's handle has. */
typedef struct clm_view {
    cl_mem parent; /* retained */
    size_t offset, size;
    cl_mem_flags flags;
    long references, maps;
    void *sub_buffer; /* made when first needed */
    int watched;      /* the program is running under `clmigrate run` */
} clm_view;

/* The record behind a handle, or NULL for a plain buffer. */
static inline clm_view *clm_view_of(cl_mem buffer)
{
    uintptr_t bits = (uintptr_t)buffer;
    return bits & 1 ? (clm_view *)(bits - 1) : NULL;
}

static inline void clm_report(cl_int *errcode_ret, cl_int status)
{
    if (errcode_ret)
        *errcode_ret = status;
}

/* Turns a view into a real sub-buffer, which lives as long as the view. The driver may refuse its offset. */
static inline cl_int clm_make_real(cl_mem *buffer)
{
    clm_view *view = clm_view_of(*buffer);
    if (!view)
        return CL_SUCCESS;
    if (!CLM_LOAD(&view->sub_buffer)) {
        const cl_mem_flags inherited = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
        cl_buffer_region region = {view->offset, view->size};
        cl_int status;
        cl_mem made =
            clCreateSubBuffer(view->parent, view->flags & ~inherited, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
        if (status != CL_SUCCESS)
            return status;
        if (!CLM_PUBLISH(&view->sub_buffer, made))
            clReleaseMemObject(made);
    }
    *buffer = (cl_mem)CLM_LOAD(&view->sub_buffer);
    return CL_SUCCESS;
}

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

/* Fills in a view's place and flags, or says why clCreateSubBuffer would refuse them. */
static inline cl_int clm_describe(clm_view *view, cl_mem parent, cl_mem_flags flags, const cl_buffer_region *region)
{
    cl_mem_object_type type = 0;
    cl_mem grandparent = NULL;
    cl_mem_flags parent_flags = 0;
    size_t room = 0;
    if (clGetMemObjectInfo(parent, CL_MEM_TYPE, sizeof type, &type, NULL) ||
        clGetMemObjectInfo(parent, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof grandparent, &grandparent, NULL) ||
        clGetMemObjectInfo(parent, CL_MEM_FLAGS, sizeof parent_flags, &parent_flags, NULL) ||
        clGetMemObjectInfo(parent, CL_MEM_SIZE, sizeof room, &room, NULL) || type != CL_MEM_OBJECT_BUFFER ||
        grandparent)
        return CL_INVALID_MEM_OBJECT;
    if (!region)
        return CL_INVALID_VALUE;
    if (region->size == 0)
        return CL_INVALID_BUFFER_SIZE;
    if (region->origin > room || region->size > room - region->origin)
        return CL_INVALID_VALUE;
    view->parent = parent;
    view->offset = region->origin;
    view->size = region->size;
    view->flags = flags;
    return clm_narrow_flags(&view->flags, parent_flags);
}

static inline int clm_spans_devices(cl_mem buffer)
{
    cl_context context;
    cl_uint devices = 0;
    if (clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof context, &context, NULL) == CL_SUCCESS)
        clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof devices, &devices, NULL);
    return devices > 1;
}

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

static inline cl_mem CL_API_CALL clmCreateView(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                               const void *info, cl_int *errcode_ret)
{
    if (clm_view_of(buffer)) {
        clm_report(errcode_ret, CL_INVALID_MEM_OBJECT);
        return NULL;
    }
    /* Several devices may write one allocation at once only through distinct objects. */
    if (type != CL_BUFFER_CREATE_TYPE_REGION || clm_spans_devices(buffer))
        return clCreateSubBuffer(buffer, flags, type, info, errcode_ret);

    clm_view *view = (clm_view *)calloc(1, sizeof *view);
    cl_int status = view ? clm_describe(view, buffer, flags, (const cl_buffer_region *)info) : CL_OUT_OF_HOST_MEMORY;
    if (status == CL_SUCCESS)
        status = clRetainMemObject(buffer);
    clm_report(errcode_ret, status);
    if (status != CL_SUCCESS) {
        free(view);
        return NULL;
    }
    view->references = 1;
    view->watched = clm_is_watched();
    return (cl_mem)(void *)((char *)view + 1);
}

CLM_SHARED cl_int CL_API_CALL clmReleaseMemObject(cl_mem buffer)
{
    clm_view *view = clm_view_of(buffer);
    if (!view)
        return clReleaseMemObject(buffer);
    if (CLM_ADD(&view->references, -1) > 0)
        return CL_SUCCESS;
    if (view->sub_buffer)
        clReleaseMemObject((cl_mem)view->sub_buffer);
    cl_int status = clReleaseMemObject(view->parent);
    free(view);
    return status;
}

typedef struct clm_parameter {
    cl_uint index;
    cl_uint slot;      /* the index of its offset, or 0 if it has none */
    cl_uint alignment; /* what the offset must be a multiple of; 0 ends a list */
} clm_parameter;

#include "clmigrate_kernels.h"

/* The row for a name and a number of arguments; else one that they may be another form of; else NULL. */
static inline const clm_kernel *clm_search(const char *name, cl_uint count)
{
    const size_t rows = sizeof clm_kernels / sizeof clm_kernels[0];
    const clm_kernel *older = NULL;
    size_t low = 0, high = rows;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(clm_kernels[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < rows && strcmp(clm_kernels[low].name, name) == 0; low++) {
        if (count == clm_kernels[low].count)
            return &clm_kernels[low];
        if (count >= clm_kernels[low].count_before && (count < clm_kernels[low].count || !clm_kernels[low].count))
            older = &clm_kernels[low];
    }
    return older;
}

/* A kernel's row in the table, or NULL. `count` gets its number of arguments, which is less than the row's
 * if it was built from an old copy or binary. */
static inline const clm_kernel *clm_find_kernel(cl_kernel kernel, cl_uint *count)
{
    static cl_ushort guesses[1021];
    char name[256];
    if (clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) ||
        clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof *count, count, NULL))
        return NULL;
    /* Drivers reuse the addresses of kernels, so the row last found for one is only a guess. */
    cl_ushort *guess = &guesses[(uintptr_t)kernel % (sizeof guesses / sizeof *guess)];
    const clm_kernel *row = &clm_kernels[CLM_PEEK(guess)];
    if (row->count == *count && strcmp(row->name, name) == 0)
        return row;
    row = clm_search(name, *count);
    if (row)
        CLM_POKE(guess, (cl_ushort)(row - clm_kernels));
    return row;
}

static inline const clm_parameter *clm_find_parameter(const clm_kernel *row, cl_uint index)
{
    for (size_t i = 0; row && i < sizeof row->buffers / sizeof row->buffers[0] && row->buffers[i].alignment; i++)
        if (row->buffers[i].index == index)
            return &row->buffers[i];
    return NULL;
}

static inline cl_int clm_set_with_offset(cl_kernel kernel, const clm_parameter *parameter, cl_mem buffer)
{
    const clm_view *view = clm_view_of(buffer);
    cl_ulong region[2] = {view ? view->offset : 0, view ? view->size : 0};
    if (region[0] & (parameter->alignment - 1))
        return CL_MISALIGNED_SUB_BUFFER_OFFSET;
    cl_int status = clSetKernelArg(kernel, parameter->index, sizeof buffer, view ? &view->parent : &buffer);
    /* Arguments persist, so a whole buffer must clear the offset of the view before it. */
    if (status == CL_SUCCESS)
        status = clSetKernelArg(kernel, parameter->slot, sizeof region[0], &region[0]);
    /* The shim of `clmigrate run` takes this call, and learns from it where the view ends. */
    if (status == CL_SUCCESS && view && view->watched)
        (void)clSetKernelArg(kernel, 0x80000000u | parameter->index, sizeof region, region);
    return status;
}

static inline cl_int clm_set_real(cl_kernel kernel, cl_uint index, cl_mem buffer)
{
    cl_int status = clm_make_real(&buffer);
    return status != CL_SUCCESS ? status : clSetKernelArg(kernel, index, sizeof buffer, &buffer);
}

static inline void clm_warn_stale(const char *name)
{
    static void *warned;
    if (CLM_PUBLISH(&warned, (void *)&warned))
        fprintf(stderr, "clmigrate: kernel '%s' was built from an old copy or binary; it gets sub-buffers\n", name);
}

static inline cl_int CL_API_CALL clmSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    /* A 64-bit scalar can look like a view, so only the table may say that the value is a buffer. */
    cl_uint count = 0;
    const clm_kernel *row = size == sizeof(cl_mem) ? clm_find_kernel(kernel, &count) : NULL;
    const clm_parameter *parameter = clm_find_parameter(row, index);
    if (!parameter)
        return clSetKernelArg(kernel, index, size, value);

    cl_mem buffer = NULL;
    if (value)
        memcpy((void *)&buffer, value, sizeof buffer);
    if (parameter->slot && parameter->slot < count)
        return clm_set_with_offset(kernel, parameter, buffer);
    if (parameter->slot && clm_view_of(buffer))
        clm_warn_stale(row->name);
    return clm_set_real(kernel, index, buffer);
}

#endif

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif
