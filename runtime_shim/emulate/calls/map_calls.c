/* Maps. A slice, or an image of one, is mapped as bytes of its parent. Maps of all areas are counted, since
 * nothing may be deferred on a root while the host can see into it. */
#include "emulate/job.h"

#include "track/state.h"

#include <stdlib.h>

static unsigned use_of(cl_map_flags flags)
{
    return BY_HOST | (flags & CL_MAP_READ ? READS : 0) | (flags & ~(cl_map_flags)CL_MAP_READ ? WRITES : 0);
}

/* Returns the area, held, or NULL. */
static Area *begin_map(cl_mem handle)
{
    emulation_lock();
    Area *area = object_hold(area_of(handle));
    if (area)
        area->root->map_count++;
    emulation_unlock();
    return area;
}

static void add_map(Area *area, OpenMap map)
{
    map.next = area->maps;
    area->maps = allocate(sizeof map);
    *area->maps = map;
}

static void *end_map(Area *area, OpenMap map, cl_int status, cl_int *result)
{
    emulation_lock();
    if (area && status == CL_SUCCESS)
        add_map(area, map);
    else if (area)
        area->root->map_count--;
    object_drop(area);
    emulation_unlock();
    if (result)
        *result = status;
    return status == CL_SUCCESS ? map.pointer : NULL;
}

/* Drivers take no flags at all to mean both. */
static OpenMap map_of(cl_map_flags flags, size_t offset, size_t size)
{
    return (OpenMap){.offset = offset, .size = size, .writes = flags != CL_MAP_READ};
}

void *emulate_clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                                 size_t offset, size_t size, ORDERING, cl_int *result)
{
    Area *area = begin_map(buffer);
    OpenMap map = map_of(flags, offset, size);
    Touch touch = {.handle = buffer, .use = use_of(flags), .offset = offset, .size = size};
    Job job = {ORDERED, .blocking = blocking, .touches = &touch, .touch_count = 1};
    if (job_begin(&job))
        map.pointer = below.clEnqueueMapBuffer(queue, touch.handle, job.blocking, flags, touch.offset, size, SENT(job),
                                               &job.status);
    return end_map(area, map, job_end(&job), result);
}

/* An image on a buffer has one or two dimensions, and its rows follow each other. */
static bool locate_pixels(cl_mem image, const size_t *origin, const size_t *region, size_t *row, OpenMap *map)
{
    size_t pixel = 0, width = 0, height = 0;
    if (!origin || !region || !row || origin[2] || region[2] != 1 || !region[0] || !region[1])
        return false;
    below.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    below.clGetImageInfo(image, CL_IMAGE_WIDTH, sizeof width, &width, NULL);
    below.clGetImageInfo(image, CL_IMAGE_HEIGHT, sizeof height, &height, NULL);
    below.clGetImageInfo(image, CL_IMAGE_ROW_PITCH, sizeof *row, row, NULL);
    map->offset = origin[1] * *row + origin[0] * pixel;
    map->size = (region[1] - 1) * *row + region[0] * pixel;
    return bytes_fit(origin[0], region[0], width) && bytes_fit(origin[1], region[1], height ? height : 1);
}

void *emulate_clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocking, cl_map_flags flags,
                                const size_t *origin, const size_t *region, size_t *row, size_t *slice, ORDERING,
                                cl_int *result)
{
    Area *area = begin_map(image);
    OpenMap map = map_of(flags, 0, area ? range_size(area->range) : 0);
    if (area && area->recipe && !locate_pixels(image, origin, region, row, &map))
        return end_map(area, map, CL_INVALID_VALUE, result);
    Touch touch = {.handle = image, .use = use_of(flags), .offset = map.offset, .size = map.size};
    Job job = {ORDERED, .blocking = blocking, .touches = &touch, .touch_count = 1};
    if (!job_begin(&job))
        return end_map(area, map, job_end(&job), result);
    if (area && area->recipe) {
        /* The bytes between the rows are mapped too, and must keep their contents. */
        flags = flags == CL_MAP_WRITE_INVALIDATE_REGION ? CL_MAP_WRITE : flags;
        map.pointer = below.clEnqueueMapBuffer(queue, touch.handle, job.blocking, flags, touch.offset, touch.size,
                                               SENT(job), &job.status);
        if (slice)
            *slice = 0;
    } else {
        map.pointer = below.clEnqueueMapImage(queue, image, job.blocking, flags, origin, region, row, slice, SENT(job),
                                              &job.status);
    }
    return end_map(area, map, job_end(&job), result);
}

/* Takes the map out of its area's list. Several may have one pointer; the driver cannot tell them apart either. */
static OpenMap *take_map(Area *area, const void *pointer)
{
    for (OpenMap **link = &area->maps; *link; link = &(*link)->next) {
        OpenMap *map = *link;
        if (map->pointer == pointer) {
            *link = map->next;
            return map;
        }
    }
    return NULL;
}

cl_int emulate_clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem handle, void *pointer, ORDERING)
{
    emulation_lock();
    Area *area = area_of(handle);
    OpenMap *map = area ? take_map(area, pointer) : NULL;
    emulation_unlock();
    if (!map)
        return area && area->emulated ? CL_INVALID_VALUE
                                      : below.clEnqueueUnmapMemObject(queue, handle, pointer, waits, wait_list, event);
    Touch touch = {.handle = handle, .use = map->writes ? WRITES : READS, .offset = map->offset, .size = map->size};
    Job job = {ORDERED, .touches = &touch, .touch_count = 1};
    if (job_begin(&job))
        job.status = below.clEnqueueUnmapMemObject(queue, touch.handle, pointer, SENT(job));
    cl_int status = job_end(&job);
    emulation_lock();
    if (status == CL_SUCCESS)
        area->root->map_count--;
    else
        add_map(area, *map);
    emulation_unlock();
    free(map);
    return status;
}
