/* Maps and unmaps of buffers, images and SVM. Each is a command with one use, and a Mapping as its detail. */
#include "intercept/enqueue.h"

#include "checks/check.h"

typedef struct {
    void *pointer;
    Site site;
} Mapping;

static const Use *only_use(const Enqueue *enqueue)
{
    return enqueue->command->use_count ? enqueue->command->uses : NULL;
}

static void map_accepted(const Enqueue *enqueue)
{
    const Use *use = only_use(enqueue);
    const Mapping *mapping = enqueue->request->detail;
    if (!use)
        return;
    Map *map = map_open(use->memory, (Map){.range = use->range,
                                           .pointer = mapping->pointer,
                                           .writable = use->access == ACCESS_MAP_WRITE,
                                           .stamp = enqueue->stamp,
                                           .site = mapping->site});
    NOTIFY(mapped, map);
}

static void check_unmap(const Enqueue *enqueue)
{
    const Use *use = only_use(enqueue);
    const Mapping *mapping = enqueue->request->detail;
    if (use)
        NOTIFY(unmapping, use->memory, map_find(use->memory, mapping->pointer));
}

static void unmap_accepted(const Enqueue *enqueue)
{
    const Use *use = only_use(enqueue);
    const Mapping *mapping = enqueue->request->detail;
    Map *map = use ? map_find(use->memory, mapping->pointer) : NULL;
    if (!map)
        return;
    map_close(use->memory, map, enqueue->stamp, mapping->site);
    NOTIFY(unmapped, use->memory);
}

/* Drivers take no flags at all to mean both. */
static Access access_of(cl_map_flags flags)
{
    return flags == CL_MAP_READ ? ACCESS_MAP_READ : ACCESS_MAP_WRITE;
}

#define MAPS(mapping) .blocking = blocking, .accepted = map_accepted, .detail = (mapping)
#define UNMAPS                                                                \
    .checking = check_unmap, .accepted = unmap_accepted, .detail = &(Mapping) \
    {                                                                         \
        pointer, site_here()                                                  \
    }

static void *end_map(Enqueue *enqueue, cl_int status)
{
    enqueue_end(enqueue, status);
    return ((const Mapping *)enqueue->request->detail)->pointer;
}

INTERCEPT_MAKER(void *, clEnqueueMapBuffer,
                (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                 size_t size, WAITING, cl_int *status),
                (queue, buffer, blocking, flags, offset, size, WAITED, status))
{
    Mapping mapping = {.site = site_here()};
    Request request = {QUEUED, MAPS(&mapping), .bytes = size, .offsets[0] = offset,
                       USING({buffer, NULL, access_of(flags), offset, size, false})};
    Enqueue enqueue;
    event = enqueue_begin(&enqueue, &request);
    mapping.pointer = driver.clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, size, WAITED, status);
    return end_map(&enqueue, *status);
}

INTERCEPT_MAKER(void *, clEnqueueMapImage,
                (cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags, const size_t *origin,
                 const size_t *region, size_t *row, size_t *slice, WAITING, cl_int *status),
                (queue, image, blocking, flags, origin, region, row, slice, WAITED, status))
{
    Mapping mapping = {.site = site_here()};
    Request request = {QUEUED, MAPS(&mapping), USING({.object = image, .access = access_of(flags)})};
    Enqueue enqueue;
    event = enqueue_begin(&enqueue, &request);
    mapping.pointer =
        driver.clEnqueueMapImage(queue, image, blocking, flags, origin, region, row, slice, WAITED, status);
    return end_map(&enqueue, *status);
}

INTERCEPT_ENQUEUE(clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem memory, void *pointer, WAITING),
                  (queue, memory, pointer, WAITED), UNMAPS, USING({.object = memory, .access = ACCESS_UNMAP}))

INTERCEPT_ENQUEUE(clEnqueueSVMMap,
                  (cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void *pointer, size_t size, WAITING),
                  (queue, blocking, flags, pointer, size, WAITED), MAPS((&(Mapping){pointer, site_here()})),
                  USING({.pointer = pointer, .access = access_of(flags), .size = size}))

INTERCEPT_ENQUEUE(clEnqueueSVMUnmap, (cl_command_queue queue, void *pointer, WAITING), (queue, pointer, WAITED), UNMAPS,
                  USING({.pointer = pointer, .access = ACCESS_UNMAP}))
