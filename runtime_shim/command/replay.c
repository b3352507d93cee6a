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

static bool read_launch(Replay *replay, uint64_t size)
{
    size_t count = (size - sizeof(TraceLaunch)) / sizeof(TraceSlice);
    if (size < sizeof(TraceLaunch) || count > MOST_SLICES)
        return false;
    TraceLaunch *launch = replay->launch = reallocate(replay->launch, size);
    replay->slice_count = 0;
    if (fread(launch, size, 1, replay->file) != 1)
        return false;
    launch->kernel[NAME_SIZE - 1] = '\0';
    for (TraceSlice *slice = launch->slices; slice < launch->slices + count; slice++) {
        const Contents *parent = buffer_numbered(replay, slice->buffer);
        slice->parameter[NAME_SIZE - 1] = slice->type[NAME_SIZE - 1] = '\0';
        if (slice->buffer && (!parent || slice->start > slice->end || slice->end > parent->size))
            return false;
    }
    replay->slice_count = count;
    return true;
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
}

/* False at the end of this process's trace. */
static bool play_until(Replay *replay, TraceKind kind)
{
    TraceRecord record;
    while (replay->file && !replay->damaged && fread(&record, sizeof record, 1, replay->file) == 1) {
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
    free(replay->launch);
}
