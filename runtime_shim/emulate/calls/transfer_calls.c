/* Reads, writes, copies, fills and migrations of buffers: first the plain ones, then rectangles. */
#include "emulate/job.h"

#include "track/state.h"

#include <stdlib.h>

static Touch bytes_of(cl_mem buffer, unsigned use, size_t offset, size_t size)
{
    return (Touch){.handle = buffer, .use = use, .offset = offset, .size = size};
}

cl_int emulate_clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                                   void *host, ORDERING)
{
    Touch from = bytes_of(buffer, READS | BY_HOST, offset, size);
    Job job = {ORDERED, .blocking = blocking, .touches = &from, .touch_count = 1};
    if (job_begin(&job))
        job.status = below.clEnqueueReadBuffer(queue, from.handle, job.blocking, from.offset, size, host, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
                                    const void *host, ORDERING)
{
    Touch to = bytes_of(buffer, WRITES | BY_HOST, offset, size);
    Job job = {ORDERED, .blocking = blocking, .touches = &to, .touch_count = 1};
    if (job_begin(&job))
        job.status = below.clEnqueueWriteBuffer(queue, to.handle, job.blocking, to.offset, size, host, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueCopyBuffer(cl_command_queue queue, cl_mem source, cl_mem target, size_t from, size_t to,
                                   size_t size, ORDERING)
{
    Touch ends[] = {bytes_of(source, READS, from, size), bytes_of(target, WRITES, to, size)};
    Job job = {ORDERED, .touches = ends, .touch_count = 2, .is_copy = true};
    if (job_begin(&job))
        job.status = below.clEnqueueCopyBuffer(queue, ends[0].handle, ends[1].handle, ends[0].offset, ends[1].offset,
                                               size, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                                   size_t offset, size_t size, ORDERING)
{
    Touch to = {.handle = buffer, .use = WRITES, .offset = offset, .size = size, .grain = pattern_size};
    Job job = {ORDERED, .touches = &to, .touch_count = 1};
    if (job_begin(&job))
        job.status = below.clEnqueueFillBuffer(queue, to.handle, pattern, pattern_size, to.offset, size, SENT(job));
    return job_end(&job);
}

/* A slice moves with its parent, whose other bytes must keep their contents. */
cl_int emulate_clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *buffers,
                                          cl_mem_migration_flags flags, ORDERING)
{
    if (!buffers || !slices_were_made())
        return below.clEnqueueMigrateMemObjects(queue, count, buffers, flags, waits, wait_list, event);
    Touch *touches = allocate(count * sizeof *touches);
    cl_mem *moved = allocate(count * sizeof *moved);
    for (cl_uint i = 0; i < count; i++)
        touches[i] = (Touch){.handle = buffers[i], .use = READS, .reach = REACH_PARENT};
    Job job = {ORDERED, .touches = touches, .touch_count = count};
    if (job_begin(&job)) {
        for (cl_uint i = 0; i < count; i++)
            moved[i] = touches[i].handle;
        if (job.active)
            flags &= ~(cl_mem_migration_flags)CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
        job.status = below.clEnqueueMigrateMemObjects(queue, count, moved, flags, SENT(job));
    }
    cl_int status = job_end(&job);
    free(moved);
    free(touches);
    return status;
}

/* One side of a rectangular transfer. */
typedef struct {
    const size_t *origin;
    size_t row, slice; /* with the defaults filled in */
    size_t moved_origin[3];
} Rectangle;

static Rectangle rectangle_of(const size_t *origin, const size_t *region, size_t row, size_t slice)
{
    row = row || !region ? row : region[0];
    return (Rectangle){.origin = origin, .row = row, .slice = slice || !region ? slice : row * region[1]};
}

static bool linear_offset(const Rectangle *rectangle, size_t x, size_t y, size_t z, size_t *offset)
{
    return !__builtin_mul_overflow(y, rectangle->row, &y) && !__builtin_mul_overflow(z, rectangle->slice, &z) &&
           !__builtin_add_overflow(x, y, offset) && !__builtin_add_overflow(*offset, z, offset);
}

/* From its first byte to its last. */
static Touch span_of(cl_mem buffer, unsigned use, const Rectangle *rectangle, const size_t *region)
{
    const size_t *origin = rectangle->origin;
    Touch touch = bytes_of(buffer, use, 0, 0);
    if (!origin || !region || !region[0] || !region[1] || !region[2] || !rectangle->slice ||
        !linear_offset(rectangle, origin[0], origin[1], origin[2], &touch.offset) ||
        !linear_offset(rectangle, region[0], region[1] - 1, region[2] - 1, &touch.size))
        touch.size = SIZE_MAX;
    return touch;
}

static const size_t *origin_for(Rectangle *rectangle, const Touch *touch)
{
    if (!touch->moved || !rectangle->row || !rectangle->slice)
        return rectangle->origin;
    rectangle->moved_origin[0] = touch->offset % rectangle->slice % rectangle->row;
    rectangle->moved_origin[1] = touch->offset % rectangle->slice / rectangle->row;
    rectangle->moved_origin[2] = touch->offset / rectangle->slice;
    return rectangle->moved_origin;
}

cl_int emulate_clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                                       const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                                       size_t host_row, size_t host_slice, void *host, ORDERING)
{
    Rectangle rectangle = rectangle_of(origin, region, row, slice);
    Touch from = span_of(buffer, READS | BY_HOST, &rectangle, region);
    Job job = {ORDERED, .blocking = blocking, .touches = &from, .touch_count = 1};
    if (job_begin(&job))
        job.status =
            below.clEnqueueReadBufferRect(queue, from.handle, job.blocking, origin_for(&rectangle, &from), host_origin,
                                          region, row, slice, host_row, host_slice, host, SENT(job));
    return job_end(&job);
}

cl_int emulate_clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *origin,
                                        const size_t *host_origin, const size_t *region, size_t row, size_t slice,
                                        size_t host_row, size_t host_slice, const void *host, ORDERING)
{
    Rectangle rectangle = rectangle_of(origin, region, row, slice);
    Touch to = span_of(buffer, WRITES | BY_HOST, &rectangle, region);
    Job job = {ORDERED, .blocking = blocking, .touches = &to, .touch_count = 1};
    if (job_begin(&job))
        job.status =
            below.clEnqueueWriteBufferRect(queue, to.handle, job.blocking, origin_for(&rectangle, &to), host_origin,
                                           region, row, slice, host_row, host_slice, host, SENT(job));
    return job_end(&job);
}

static size_t row_start(const Rectangle *rectangle, const Touch *touch, const size_t *region, size_t number)
{
    return touch->range.start + number / region[1] * rectangle->slice + number % region[1] * rectangle->row;
}

/* The driver sees two objects, so it cannot refuse what it would for one. Rows rise, so one pass finds an overlap. */
static cl_int check_within_root(const Rectangle *sides, const Touch *ends, const size_t *region)
{
    if (sides[0].row < region[0] || sides[1].row < region[0] || sides[0].slice / sides[0].row < region[1] ||
        sides[1].slice / sides[1].row < region[1] ||
        (ends[0].area == ends[1].area && sides[0].row != sides[1].row && sides[0].slice != sides[1].slice))
        return CL_INVALID_VALUE;
    for (size_t from = 0, to = 0, rows = region[1] * region[2]; from < rows && to < rows;) {
        size_t a = row_start(&sides[0], &ends[0], region, from), b = row_start(&sides[1], &ends[1], region, to);
        if (ranges_overlap((Range){a, a + region[0]}, (Range){b, b + region[0]}))
            return CL_MEM_COPY_OVERLAP;
        ++*(a < b ? &from : &to);
    }
    return CL_SUCCESS;
}

/* Within one object, pitches must be equal, and drivers take rectangles that wrap around for overlapping. */
cl_int emulate_clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem source, cl_mem target, const size_t *from,
                                       const size_t *to, const size_t *region, size_t from_row, size_t from_slice,
                                       size_t to_row, size_t to_slice, ORDERING)
{
    Rectangle sides[] = {rectangle_of(from, region, from_row, from_slice), rectangle_of(to, region, to_row, to_slice)};
    Touch ends[] = {span_of(source, READS, &sides[0], region), span_of(target, WRITES, &sides[1], region)};
    Job job = {ORDERED, .touches = ends, .touch_count = 2, .is_copy = true, .keeps_apart = true};
    if (job_begin(&job) && ends[0].window)
        job.status = check_within_root(sides, ends, region);
    if (job.status == CL_SUCCESS)
        job.status = below.clEnqueueCopyBufferRect(queue, ends[0].handle, ends[1].handle,
                                                   origin_for(&sides[0], &ends[0]), origin_for(&sides[1], &ends[1]),
                                                   region, from_row, from_slice, to_row, to_slice, SENT(job));
    return job_end(&job);
}
