/* Buffers, sub-buffers, images and SVM allocations, with their maps.
 *
 * Every record has a root: the allocation that it is part of, or itself. Maps and unmaps are kept on
 * the root, since a map of a sub-buffer concerns its parent too. Ranges count from the root's start. */
#ifndef SHIM_MEMORY_H
#define SHIM_MEMORY_H

#include "driver.h"
#include "track/objects.h"
#include "track/order.h"
#include "track/range.h"

/* A hash of bytes that the host must leave alone. */
typedef struct {
    bool taken;
    uint64_t hash;
} Seal;

/* A map that is open, or one whose unmap may not have ended. */
typedef struct Map {
    struct Map *next;
    Range range;
    Range object; /* of the whole object that was mapped */
    void *pointer;
    bool writable;
    bool host_only; /* nothing but the host could have changed the bytes; never so for an image */
    Stamp stamp;    /* of the map while it is open, then of the unmap */
    Site site;      /* likewise */
    Seal seal;
} Map;

/* A root as the trace has it. */
typedef struct {
    uint64_t number; /* 0 if it has not */
    unsigned char *bytes;
    uint64_t digest;
    bool by_digest; /* that is newer than `bytes` */
    bool current;   /* nothing can have changed the root since */
} Traced;

typedef struct Memory {
    Object object;
    struct Memory *root;
    Range range;
    cl_mem_flags flags;  /* cl_svm_mem_flags for SVM */
    size_t pixels[3];    /* the region of a whole image that has bytes of its own; else 0 */
    const char *channel; /* of such an image: the type in OpenCL C, if it is a real one */
    bool opaque;         /* an image or a pipe: its bytes cannot be addressed */

    /* On a root only. */
    unsigned children;     /* that the program has not released */
    size_t last_child_end; /* see checks/slice_alignment_bits.c */
    Map *maps, *unmaps;
    struct Memory *next_mapped;
    Clock pending;      /* commands on SVM; in serial mode, also those on a buffer that were not waited for */
    Stamp last_unmap;   /* of SVM; not in `pending`, since it changes no byte */
    unsigned enqueuing; /* commands on it that the driver is being given now */
    bool escaped;       /* it can be written by commands that `pending` does not hold */
    Seal seal;
    unsigned seal_count;
    Traced traced;
    struct Backing *backing; /* see checks/host_memory.c */
} Memory;

Memory *memory_add(cl_mem handle, size_t size, cl_mem_flags flags, Site made);
void memory_set_parent(Memory *child, Memory *parent, size_t origin, size_t size);

/* Whether the driver's object is sure to exist still. */
bool memory_alive(const Memory *memory);

/* An allocation ends with object_release. */
Memory *svm_add(void *pointer, size_t size, cl_svm_mem_flags flags, Site made);
Memory *svm_holding(const void *pointer);
Memory *const *svm_allocations(size_t *count);

/* Whether the host must map it before touching it: all but fine-grained SVM. */
bool memory_needs_map(const Memory *memory);

Map *map_open(Memory *memory, Map map);
Map *map_find(const Memory *memory, const void *pointer);
void map_close(Memory *memory, Map *map, Stamp unmap, Site site);

/* The roots that have open maps, linked by next_mapped. */
Memory *mapped_roots(void);

static inline bool memory_is_svm(const Memory *memory)
{
    return memory->object.kind == OBJECT_SVM;
}

#endif
