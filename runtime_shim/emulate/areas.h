/* Memory objects, each as bytes of a root: a buffer, a sub-buffer, a slice, or an image made from one of them.
 *
 * All are recorded, since any buffer may get a slice later. An area counts as a reference to its parent, as
 * it does in the driver. */
#ifndef SHIM_AREAS_H
#define SHIM_AREAS_H

#include "emulate/streams.h"

#define KERNEL_ACCESS (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)
#define HOST_ACCESS (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY)

typedef struct OpenMap {
    struct OpenMap *next;
    void *pointer;
    size_t offset, size;
    bool writes;
} OpenMap;

/* What it takes to make an image again, on another buffer. */
typedef struct {
    cl_image_format format;
    cl_image_desc shape;
} ImageRecipe;

/* What only a root that has had a slice needs. */
typedef struct Sharing {
    struct Area *root;
    struct Stage *stages; /* the most recently used first */
    Claim *writers;       /* the program's commands that write */
    Claim *late_writers;  /* write-backs that came after their launch's event */

    bool all_seen; /* no call is left that began before the root was sliced */

    struct Turn *turns; /* with several devices */

    struct Sharing *next, **link;
} Sharing;

typedef struct Area {
    Object object;
    struct Area *root;   /* held, unless it is the area itself */
    struct Area *parent; /* NULL for a root */
    Range range;
    cl_mem_flags access; /* its own flags and those that it inherits */
    OpenMap *maps;
    bool has_destructor;
    Claim *bequeathed; /* the users of its slices that were released before any destructor callback was set */

    /* A slice, or an image of one: the driver's object does not have its bytes. */
    bool emulated;
    Claim *users;
    ImageRecipe *recipe;

    /* On a root only. */
    bool adopted;       /* an extension made it, so only its children count as references */
    bool exposed;       /* its bytes can be seen without a command: by the host, or by another API */
    unsigned map_count; /* of all its areas */
    DeviceSet *devices; /* once it has had a child */
    Sharing *sharing;
} Area;

static inline Area *area_of(cl_mem handle)
{
    return table_find(&records, OBJECT_MEMORY, handle);
}

Area *area_add_root(cl_mem handle, size_t size, cl_mem_flags flags);

/* The record of what the program gives as a parent, with a new reference for record_release. A buffer that the
 * emulation has not seen is adopted. NULL if the handle is no buffer. */
Area *area_as_parent(cl_mem handle);

/* `origin` counts from the parent's start. */
Area *area_add_child(cl_mem handle, Area *parent, size_t origin, size_t size, cl_mem_flags flags);

/* Makes the area a slice. From then on every command on its root passes through a job. */
void area_emulate(Area *area, Site made);

/* The program sets a destructor callback, which must not run before the commands on the area's slices end. */
void area_watch(Area *area);

/* Before the first, commands need not even take the lock, which this does not need either. */
bool slices_were_made(void);

Sharing *sharings_first(void);

#endif
