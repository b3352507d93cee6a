/* The records of OpenCL objects, found by handle.
 *
 * A record counts the program's references and, apart from them, the holds of other records. The shim
 * never retains the driver's object, so the program sees the reference counts it would see without it.
 * Drivers reuse handles at once: add a record after the driver made the object, and release it
 * before the driver does. */
#ifndef SHIM_OBJECTS_H
#define SHIM_OBJECTS_H

#include "track/site.h"

#include <stddef.h>

typedef enum {
    OBJECT_CONTEXT,
    OBJECT_QUEUE,
    OBJECT_SAMPLER,
    OBJECT_MEMORY,
    OBJECT_SVM,
    OBJECT_PROGRAM,
    OBJECT_KERNEL,
    OBJECT_EVENT,
} ObjectKind;

/* The first member of every record. */
typedef struct Object {
    void *handle;
    ObjectKind kind;
    unsigned references, holds;
    Site made;                         /* empty if the shim did not see it made */
    void (*released)(struct Object *); /* optional: the program gave up its last reference */
    void (*destroy)(struct Object *);  /* optional: the record is about to be freed */
    struct Object *older, *newer, *same_bucket;
} Object;

/* Returns a cleared record of the given size, with one reference. */
void *object_add(ObjectKind kind, void *handle, size_t size, Site made);

/* The record of an object that the program has a reference to, or NULL. */
void *object_find(ObjectKind kind, const void *handle);

/* The program's own retain and release. Handles that the shim does not know are ignored. */
void object_retain(ObjectKind kind, const void *handle);
void object_release(ObjectKind kind, const void *handle);

/* Keep a record, not its object, alive. Both take NULL; object_hold returns its argument. */
void *object_hold(void *record);
void object_drop(void *record);

/* The start of the list of all records, in the order they were made. */
Object *objects_oldest(void);

#endif
