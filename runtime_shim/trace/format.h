/* A trace: the contents of whole parent buffers before and after each launch of one process.
 *
 * It is a sequence of records, each followed by `size` bytes where the kind says so. Contents are
 * stored as patches to what the trace has said so far, so an unchanged buffer costs nothing.
 * A launch is: patches, TRACE_LAUNCH or TRACE_RELAUNCH, patches, TRACE_ENDED. Past the trace's budget, a digest of
 * each buffer stands in place of its patches. */
#ifndef SHIM_TRACE_FORMAT_H
#define SHIM_TRACE_FORMAT_H

#include "protocol.h"

typedef enum {
    TRACE_BUFFER,  /* a buffer of `size` zero bytes; they are numbered from 1 */
    TRACE_PATCH,   /* followed by the bytes at `offset` of a buffer */
    TRACE_CREATED, /* a buffer's contents so far are those it was created with */
    TRACE_FREED,
    TRACE_LAUNCH, /* followed by a TraceLaunch and its slices */
    TRACE_ENDED,
    TRACE_RELAUNCH, /* like the TRACE_LAUNCH with the number `offset`, from 0; followed by a TraceExtent for each slice
                     */
    TRACE_DIGEST,   /* `offset` is the digest of a buffer's contents at this moment */
} TraceKind;

typedef struct {
    uint64_t kind, buffer, offset, size;
} TraceRecord;

/* One memory argument. */
typedef struct {
    char parameter[NAME_SIZE], type[NAME_SIZE];
    uint64_t buffer; /* 0 if it could not be read */
    uint64_t start, end;
    int32_t argument, writable;
} TraceSlice;

/* What differs between launches from one place. */
typedef struct {
    uint64_t buffer, start, end;
} TraceExtent;

typedef struct {
    char kernel[NAME_SIZE];
    Place place;
    TraceSlice slices[];
} TraceLaunch;

#endif
