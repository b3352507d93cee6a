//@ omit
/* What a view is, and what the twins share: finding the record behind a handle, checking a range against
 * it, and making a real sub-buffer where nothing else will do. */
//@ always
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define CLM_ADD(counter, amount) (_InterlockedExchangeAdd(counter, amount) + (amount))
#define CLM_LOAD(place) _InterlockedCompareExchangePointer(place, NULL, NULL)
#define CLM_PUBLISH(place, pointer) (_InterlockedCompareExchangePointer(place, pointer, NULL) == NULL)
#define CLM_RETRACT(place) ((void)_InterlockedExchangePointer(place, NULL))
#define CLM_PEEK(place) (*(volatile cl_ushort *)(place))
#define CLM_POKE(place, number) (CLM_PEEK(place) = (number))
#else
#define CLM_ADD(counter, amount) __atomic_add_fetch(counter, amount, __ATOMIC_ACQ_REL)
#define CLM_LOAD(place) __atomic_load_n(place, __ATOMIC_ACQUIRE)
#define CLM_PUBLISH(place, pointer) __sync_bool_compare_and_swap(place, (void *)NULL, (void *)(pointer))
#define CLM_RETRACT(place) __atomic_store_n(place, (void *)NULL, __ATOMIC_RELEASE)
#define CLM_PEEK(place) __atomic_load_n(place, __ATOMIC_RELAXED)
#define CLM_POKE(place, number) __atomic_store_n(place, number, __ATOMIC_RELAXED)
#endif

/* A view may be freed in another file than it was made in, so neither uses the program's macros for these. */
#ifdef __GNUC__
#define CLM_CALLOC __builtin_calloc
#define CLM_FREE __builtin_free
#else
#define CLM_CALLOC (calloc)
#define CLM_FREE (free)
#endif

/* For twins that may be template arguments, which must be the same function in every file. The linker must not take
 * another format's for them. */
#ifdef __cplusplus
#define CLM_SHARED inline
#define CLM_SHARED_BEGIN          \
    extern "C++" {                \
    inline namespace clm_format_2 \
    {
#define CLM_SHARED_END \
    }                  \
    }
#else
#define CLM_SHARED static inline
#define CLM_SHARED_BEGIN
#define CLM_SHARED_END
#endif

/* The values of the CL_MEM_HOST_* flags, which headers for OpenCL 1.1 lack. */
#define CLM_HOST_WRITE_ONLY ((cl_mem_flags)1 << 7)
#define CLM_HOST_READ_ONLY ((cl_mem_flags)1 << 8)
#define CLM_HOST_NO_ACCESS ((cl_mem_flags)1 << 9)

typedef struct clm_mapping {
    void *pointer;
    struct clm_mapping *next;
} clm_mapping;

/* A view's handle is the address of its record with the lowest bit set, which no driver's handle has. */
typedef struct clm_view {
    cl_mem parent; /* retained */
    size_t offset, size;
    cl_mem_flags flags;
    long references, maps;
    clm_mapping *mappings; /* under the list's lock */
    void *sub_buffer;      /* made when first needed */
    int watched;           /* the program is running under `clmigrate run` */
    struct clm_list *list;
    struct clm_view *next, **link; /* its place in that list of the live views */
} clm_view;

typedef struct clm_list {
    void *lock;
    clm_view *first;
} clm_list;

/* The record behind a handle, or NULL for a plain buffer. */
static inline clm_view *clm_view_of(cl_mem buffer)
{
    uintptr_t bits = (uintptr_t)buffer;
    return bits % 8 == 1 && bits > 0xffff ? (clm_view *)(bits - 1) : NULL;
}

//@ clm_parent
static inline cl_mem clm_parent(cl_mem buffer)
{
    const clm_view *view = clm_view_of(buffer);
    return view ? view->parent : buffer;
}

//@ clm_report
static inline void clm_report(cl_int *errcode_ret, cl_int status)
{
    if (errcode_ret)
        *errcode_ret = status;
}

//@ clm_multiply_add
/* a * b + c, or the largest size if that overflows. */
static inline size_t clm_multiply_add(size_t a, size_t b, size_t c)
{
    return b != 0 && a > ((size_t)-1 - c) / b ? (size_t)-1 : a * b + c;
}

//@ clm_translate
/* Turns a range of a view into the same bytes of its parent. The flags in `forbidden` rule the access out. */
static inline cl_int clm_translate(cl_mem *buffer, size_t *offset, size_t size, cl_mem_flags forbidden)
{
    const clm_view *view = clm_view_of(*buffer);
    if (!view)
        return CL_SUCCESS;
    if (*offset > view->size || size > view->size - *offset)
        return CL_INVALID_VALUE;
    if (view->flags & forbidden)
        return CL_INVALID_OPERATION;
    *buffer = view->parent;
    *offset += view->offset;
    return CL_SUCCESS;
}

//@ clm_make_real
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

//@ clm_end_run
static inline void clm_end_run(cl_int status, const char *user)
{
    fprintf(stderr, "clCreateSubBuffer: error %d, for a slice that %s needs\n", (int)status, user);
    exit(EXIT_FAILURE);
}

//@ clm_create_scratch
/* A buffer to pass bytes through, for a command that is legal on a sub-buffer but not on its parent. */
static inline cl_mem clm_create_scratch(cl_mem neighbour, size_t size, cl_int *status)
{
    cl_context context;
    *status = clGetMemObjectInfo(neighbour, CL_MEM_CONTEXT, sizeof context, &context, NULL);
    return *status == CL_SUCCESS ? clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, status) : NULL;
}

//@ clm_answer
/* Returns a value in the way of the clGet*Info calls. */
static inline cl_int clm_answer(const void *answer, size_t size, size_t room, void *value, size_t *size_ret)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}
