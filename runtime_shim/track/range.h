/* Bytes of an allocation, from `start` up to `end`. */
#ifndef SHIM_RANGE_H
#define SHIM_RANGE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t start, end;
} Range;

static inline size_t range_size(Range range)
{
    return range.end - range.start;
}

static inline bool ranges_overlap(Range a, Range b)
{
    return a.start < b.end && b.start < a.end;
}

static inline bool ranges_equal(Range a, Range b)
{
    return a.start == b.start && a.end == b.end;
}

/* The least range that holds both. */
static inline Range range_hull(Range a, Range b)
{
    return (Range){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

/* Whether `size` bytes at `offset` lie within `limit` bytes. It cannot overflow. */
static inline bool bytes_fit(size_t offset, size_t size, size_t limit)
{
    return offset <= limit && size <= limit - offset;
}

#endif
