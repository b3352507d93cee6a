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

/* Start it cleared. Its owner's lock guards it and its records. */
typedef struct {
    struct Object **buckets, *oldest, *newest;
    size_t bucket_count, record_count;
} ObjectTable;

/* The first member of every record. */
typedef struct Object {
    ObjectTable *table;
    void *handle;
    ObjectKind kind;
    unsigned references, holds;
    Site made;                         /* empty if the shim did not see it made */
    void (*released)(struct Object *); /* optional: the program gave up its last reference */
    void (*destroy)(struct Object *);  /* optional: the record is about to be freed */
    struct Object *older, *newer, *same_bucket;
} Object;

/* Returns a cleared record of the given size, with one reference. */
void *table_add(ObjectTable *table, ObjectKind kind, void *handle, size_t size);

/* The record of an object that the program has a reference to, or NULL. */
void *table_find(const ObjectTable *table, ObjectKind kind, const void *handle);

/* Takes a reference away. It takes NULL. */
void record_release(void *record);

/* The same for the checks' own table. Retain and release ignore handles that it does not know. */
void *object_add(ObjectKind kind, void *handle, size_t size, Site made);
void *object_find(ObjectKind kind, const void *handle);
void object_retain(ObjectKind kind, const void *handle);
void object_release(ObjectKind kind, const void *handle);

/* Keep a record, not its object, alive. Both take NULL; object_hold returns its argument. */
void *object_hold(void *record);
void object_drop(void *record);

/* The start of the list of the checks' records, in the order they were made. */
Object *objects_oldest(void);

#endif
