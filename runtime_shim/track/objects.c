/* A chained hash table of records, threaded on a list so that reports come in a fixed order. */
#include "track/objects.h"

#include "track/state.h"

#include <stdlib.h>

enum { FIRST_BUCKETS = 256 };

static ObjectTable tracked;

static Object **bucket_of(const ObjectTable *table, const void *handle)
{
    return &table->buckets[((uint64_t)(uintptr_t)handle * 0x9E3779B97F4A7C15u >> 32) & (table->bucket_count - 1)];
}

/* The newest record of a handle goes first, and so hides held records of dead objects. */
static void put_in_bucket(Object *object)
{
    Object **bucket = bucket_of(object->table, object->handle);
    object->same_bucket = *bucket;
    *bucket = object;
}

static void grow(ObjectTable *table)
{
    table->bucket_count = table->bucket_count ? 2 * table->bucket_count : FIRST_BUCKETS;
    free(table->buckets);
    table->buckets = allocate(table->bucket_count * sizeof *table->buckets);
    for (Object *object = table->oldest; object; object = object->newer)
        put_in_bucket(object);
}

static Object *look_up(const ObjectTable *table, ObjectKind kind, const void *handle)
{
    Object *object = table->buckets ? *bucket_of(table, handle) : NULL;
    while (object && (object->handle != handle || object->kind != kind))
        object = object->same_bucket;
    return object;
}

void *table_add(ObjectTable *table, ObjectKind kind, void *handle, size_t size)
{
    if (++table->record_count > table->bucket_count)
        grow(table);
    Object *object = allocate(size);
    *object = (Object){.table = table, .handle = handle, .kind = kind, .references = 1, .older = table->newest};
    *(table->newest ? &table->newest->newer : &table->oldest) = object;
    table->newest = object;
    put_in_bucket(object);
    return object;
}

static void discard(Object *object)
{
    ObjectTable *table = object->table;
    Object **link = bucket_of(table, object->handle);
    while (*link != object)
        link = &(*link)->same_bucket;
    *link = object->same_bucket;
    *(object->older ? &object->older->newer : &table->oldest) = object->newer;
    *(object->newer ? &object->newer->older : &table->newest) = object->older;
    table->record_count--;
    if (object->destroy)
        object->destroy(object);
    free(object);
}

void *table_find(const ObjectTable *table, ObjectKind kind, const void *handle)
{
    Object *object = look_up(table, kind, handle);
    return object && object->references ? object : NULL;
}

void record_release(void *record)
{
    Object *object = record;
    if (!object || --object->references)
        return;
    object_hold(object);
    if (object->released)
        object->released(object);
    object_drop(object);
}

void *object_add(ObjectKind kind, void *handle, size_t size, Site made)
{
    Object *object = table_add(&tracked, kind, handle, size);
    object->made = made;
    return object;
}

void *object_find(ObjectKind kind, const void *handle)
{
    return table_find(&tracked, kind, handle);
}

/* This can revive a record: a program may ask a sub-buffer for the parent that it has released. */
void object_retain(ObjectKind kind, const void *handle)
{
    Object *object = look_up(&tracked, kind, handle);
    if (object)
        object->references++;
}

void object_release(ObjectKind kind, const void *handle)
{
    record_release(object_find(kind, handle));
}

void *object_hold(void *record)
{
    Object *object = record;
    if (object)
        object->holds++;
    return record;
}

void object_drop(void *record)
{
    Object *object = record;
    if (object && !--object->holds && !object->references)
        discard(object);
}

Object *objects_oldest(void)
{
    return tracked.oldest;
}
