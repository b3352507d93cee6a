/* A chained hash table of records, threaded on a list so that reports come in a fixed order. */
#include "track/objects.h"

#include "track/state.h"

#include <stdlib.h>

enum { FIRST_BUCKETS = 256 };

static Object **buckets, *oldest, *newest;
static size_t bucket_count, record_count;

static Object **bucket_of(const void *handle)
{
    return &buckets[((uint64_t)(uintptr_t)handle * 0x9E3779B97F4A7C15u >> 32) & (bucket_count - 1)];
}

/* The newest record of a handle goes first, and so hides held records of dead objects. */
static void put_in_bucket(Object *object)
{
    Object **bucket = bucket_of(object->handle);
    object->same_bucket = *bucket;
    *bucket = object;
}

static void grow(void)
{
    bucket_count = bucket_count ? 2 * bucket_count : FIRST_BUCKETS;
    free(buckets);
    buckets = allocate(bucket_count * sizeof *buckets);
    for (Object *object = oldest; object; object = object->newer)
        put_in_bucket(object);
}

static Object *look_up(ObjectKind kind, const void *handle)
{
    Object *object = buckets ? *bucket_of(handle) : NULL;
    while (object && (object->handle != handle || object->kind != kind))
        object = object->same_bucket;
    return object;
}

void *object_add(ObjectKind kind, void *handle, size_t size, Site made)
{
    if (++record_count > bucket_count)
        grow();
    Object *object = allocate(size);
    *object = (Object){.handle = handle, .kind = kind, .references = 1, .made = made, .older = newest};
    *(newest ? &newest->newer : &oldest) = object;
    newest = object;
    put_in_bucket(object);
    return object;
}

static void discard(Object *object)
{
    Object **link = bucket_of(object->handle);
    while (*link != object)
        link = &(*link)->same_bucket;
    *link = object->same_bucket;
    *(object->older ? &object->older->newer : &oldest) = object->newer;
    *(object->newer ? &object->newer->older : &newest) = object->older;
    record_count--;
    if (object->destroy)
        object->destroy(object);
    free(object);
}

void *object_find(ObjectKind kind, const void *handle)
{
    Object *object = look_up(kind, handle);
    return object && object->references ? object : NULL;
}

/* This can revive a record: a program may ask a sub-buffer for the parent that it has released. */
void object_retain(ObjectKind kind, const void *handle)
{
    Object *object = look_up(kind, handle);
    if (object)
        object->references++;
}

void object_release(ObjectKind kind, const void *handle)
{
    Object *object = object_find(kind, handle);
    if (!object || --object->references)
        return;
    object_hold(object);
    if (object->released)
        object->released(object);
    object_drop(object);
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
    return oldest;
}
