/* One function for each kind of record; each returns false for a record that cannot be right. */
#include "command/replay.h"

#include "track/state.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SLICES = 65536 };

static Contents *buffer_numbered(const Replay *replay, uint64_t number)
{
    Contents *contents = number && number <= replay->buffer_count ? &replay->buffers[number - 1] : NULL;
    return contents && contents->bytes ? contents : NULL;
}

Contents *replay_parent(const Replay *replay, size_t slice)
{
    return buffer_numbered(replay, replay->launch->slices[slice].buffer);
}

static void free_contents(Contents *contents)
{
    free(contents->bytes);
    free(contents->created);
    free(contents->unstable);
    *contents = (Contents){0};
}

static bool add_buffer(Replay *replay, const TraceRecord *record)
{
    bool believed = record->buffer == replay->buffer_count + 1 && record->size && record->size <= replay->largest;
    unsigned char *bytes = believed ? calloc(record->size, 1) : NULL;
    if (!bytes)
        return false;
    replay->buffers = reallocate(replay->buffers, (replay->buffer_count + 1) * sizeof *replay->buffers);
    replay->buffers[replay->buffer_count++] = (Contents){.size = record->size, .bytes = bytes};
    return true;
}

static bool patch(Replay *replay, Contents *contents, const TraceRecord *record)
{
    return record->offset <= contents->size && record->size <= contents->size - record->offset &&
           fread(contents->bytes + record->offset, 1, record->size, replay->file) == record->size;
}

static bool begin_launch(Replay *replay, const Shape *shape)
{
    replay->launch = shape->launch;
    replay->slice_count = shape->slice_count;
    replay->launch_count++;
    for (const TraceSlice *slice = shape->launch->slices; slice < shape->launch->slices + shape->slice_count; slice++) {
        const Contents *parent = buffer_numbered(replay, slice->buffer);
        if (slice->buffer && (!parent || slice->start > slice->end || slice->end > parent->size))
            return false;
    }
    return true;
}

static bool read_launch(Replay *replay, uint64_t size)
{
    size_t count = (size - sizeof(TraceLaunch)) / sizeof(TraceSlice);
    if (size < sizeof(TraceLaunch) || count > MOST_SLICES)
        return false;
    replay->shapes = reallocate(replay->shapes, (replay->shape_count + 1) * sizeof *replay->shapes);
    Shape *shape = &replay->shapes[replay->shape_count++];
    *shape = (Shape){reallocate(NULL, size), count};
    if (fread(shape->launch, size, 1, replay->file) != 1)
        return false;
    shape->launch->kernel[NAME_SIZE - 1] = '\0';
    for (TraceSlice *slice = shape->launch->slices; slice < shape->launch->slices + count; slice++)
        slice->parameter[NAME_SIZE - 1] = slice->type[NAME_SIZE - 1] = '\0';
    return begin_launch(replay, shape);
}

static bool read_relaunch(Replay *replay, const TraceRecord *record)
{
    const Shape *shape = record->offset < replay->shape_count ? &replay->shapes[record->offset] : NULL;
    if (!shape || record->size != shape->slice_count * sizeof(TraceExtent))
        return false;
    for (TraceSlice *slice = shape->launch->slices; slice < shape->launch->slices + shape->slice_count; slice++) {
        TraceExtent extent;
        if (fread(&extent, sizeof extent, 1, replay->file) != 1)
            return false;
        slice->buffer = extent.buffer;
        slice->start = extent.start;
        slice->end = extent.end;
    }
    return begin_launch(replay, shape);
}

static bool apply(Replay *replay, const TraceRecord *record)
{
    Contents *contents = buffer_numbered(replay, record->buffer);
    switch (record->kind) {
    case TRACE_BUFFER:
        return add_buffer(replay, record);
    case TRACE_PATCH:
        return contents && patch(replay, contents, record);
    case TRACE_CREATED:
        if (contents)
            contents->created = memcpy(reallocate(contents->created, contents->size), contents->bytes, contents->size);
        return contents;
    case TRACE_DIGEST:
        if (contents) {
            contents->digest = record->offset;
            contents->digest_moment = replay->moment;
        }
        return contents;
    case TRACE_FREED:
        if (contents)
            free_contents(contents);
        return contents;
    default:
        return false;
    }
}

static void close_trace(Replay *replay)
{
    if (replay->file)
        fclose(replay->file);
    replay->file = NULL;
    while (replay->buffer_count)
        free_contents(&replay->buffers[--replay->buffer_count]);
    while (replay->shape_count)
        free(replay->shapes[--replay->shape_count].launch);
    replay->launch_count = 0;
}

/* False at the end of this process's trace. */
static bool play_until(Replay *replay, TraceKind kind)
{
    TraceRecord record;
    replay->moment++;
    while (replay->file && !replay->damaged && fread(&record, sizeof record, 1, replay->file) == 1) {
        if (record.kind == TRACE_RELAUNCH && kind == TRACE_LAUNCH) {
            replay->damaged = !read_relaunch(replay, &record);
            return !replay->damaged;
        }
        if (record.kind == kind) {
            replay->damaged = kind == TRACE_LAUNCH && !read_launch(replay, record.size);
            return !replay->damaged;
        }
        replay->damaged = !apply(replay, &record);
    }
    return false;
}

bool replay_to_launch(Replay *replay)
{
    while (!play_until(replay, TRACE_LAUNCH)) {
        if (replay->damaged || replay->next_process == replay->processes)
            return false;
        close_trace(replay);
        replay->file = session_open(replay->session, "trace", replay->next_process++);
    }
    return true;
}

bool replay_past_launch(Replay *replay)
{
    replay->damaged = !play_until(replay, TRACE_ENDED);
    return !replay->damaged;
}

void replay_close(Replay *replay)
{
    close_trace(replay);
    free(replay->buffers);
    free(replay->shapes);
}

bool replay_lacks_bytes(const Replay *replay, const Contents *contents)
{
    return contents->digest_moment == replay->moment;
}

uint64_t replay_digest(const Replay *replay, const Contents *contents)
{
    return replay_lacks_bytes(replay, contents) ? contents->digest : digest(0, contents->bytes, contents->size);
}
