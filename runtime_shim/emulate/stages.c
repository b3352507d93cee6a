/* Taking stages, then giving them up. */
#include "emulate/stages.h"

#include "emulate/gates.h"
#include "track/state.h"

#include <stdlib.h>

/* Besides those of the latest job, a root keeps this many stages, and twice its own size or these bytes. */
enum { MOST_STAGES = 32, LEAST_BUDGET = 16 << 20 };

/* Sizes are rounded up, since a merge reads whole words. */
enum { STAGE_GRAIN = 16 };

static size_t budget_of(const Sharing *sharing)
{
    size_t twice = 2 * sharing->root->range.end;
    return twice > LEAST_BUDGET ? twice : LEAST_BUDGET;
}

static Stage *take(Sharing *sharing, Stage **link)
{
    Stage *stage = *link;
    *link = stage->next;
    stage->next = sharing->stages;
    stage->taken = true;
    return sharing->stages = stage;
}

static bool can_give(const Stage *stage, Range part)
{
    return !range_size(part) || !stage->part || ranges_equal(stage->part_range, part);
}

Stage *stage_take_holding(Sharing *sharing, const Stream *stream, Range range, Range part)
{
    for (Stage **link = &sharing->stages; *link; link = &(*link)->next) {
        const Stage *stage = *link;
        if (stage->stream == stream && stage->state != STAGE_SPARE && ranges_equal(stage->range, range) &&
            can_give(stage, part))
            return take(sharing, link);
    }
    return NULL;
}

/* The whole buffer counts against the limit for __constant, not just the bytes in use. */
static bool fits(const Stage *stage, const Stream *stream, size_t size)
{
    size_t limit = stream->devices->constant_limit;
    return stage->stream == stream && !stage->taken && stage->capacity >= size && stage->capacity / 2 <= size &&
           (stage->capacity <= limit || size > limit);
}

static bool is_idle(Stage *stage)
{
    if (stage->last_use && event_ended(stage->last_use)) {
        release_event_later(stage->last_use);
        stage->last_use = NULL;
    }
    return stage->state == STAGE_SPARE && !stage->last_use;
}

/* An idle one; else, if another would be too much, the least recently used that can be waited for. */
static Stage **reusable(Sharing *sharing, const Stream *stream, size_t size, Range part)
{
    Stage **oldest = NULL;
    size_t count = 0, bytes = size;
    for (Stage **link = &sharing->stages; *link; link = &(*link)->next) {
        count++;
        bytes += (*link)->capacity;
        if (!fits(*link, stream, size) || !can_give(*link, part))
            continue;
        if (is_idle(*link))
            return link;
        if (!(*link)->last_use || !gates_exist())
            oldest = link;
    }
    return count >= MOST_STAGES || bytes > budget_of(sharing) ? oldest : NULL;
}

static Stage *create(Sharing *sharing, Stream *stream, size_t size, cl_int *status)
{
    cl_mem buffer = below.clCreateBuffer(stream->devices->object.handle, CL_MEM_READ_WRITE, size, NULL, status);
    if (!buffer) {
        refuse(*status, "there is no memory for an aligned copy of the slice");
        return NULL;
    }
    Stage *stage = allocate(sizeof *stage);
    *stage = (Stage){.next = sharing->stages, .stream = stream, .buffer = buffer, .capacity = size, .taken = true};
    return sharing->stages = stage;
}

Stage *stage_take_spare(Sharing *sharing, Stream *stream, size_t size, Range part, cl_int *status)
{
    size = (size + STAGE_GRAIN - 1) / STAGE_GRAIN * STAGE_GRAIN;
    Stage **link = reusable(sharing, stream, size, part);
    if (!link)
        return create(sharing, stream, size, status);
    *status = stage_write_back(sharing, *link);
    if (*status != CL_SUCCESS)
        return NULL;
    (*link)->state = STAGE_SPARE;
    return take(sharing, link);
}

cl_mem stage_part(Stage *stage, Range part, cl_int *status)
{
    cl_buffer_region region = {part.start, range_size(part)};
    if (!stage->part)
        stage->part = below.clCreateSubBuffer(stage->buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, status);
    stage->part_range = part;
    return stage->part;
}

void stage_charge(const Stage *stage)
{
    if (listener.copied)
        listener.copied(&stage->made, range_size(stage->range));
}

void stage_keep_event(cl_event *field, cl_event event)
{
    release_event_later(*field);
    if (event)
        below.clRetainEvent(event);
    *field = event;
}

/* The copy itself is the fence, since a later marker would also follow what the program has enqueued meanwhile. */
static cl_int write_back_on(Sharing *sharing, Stage *stage, Stream *stream)
{
    bool aside = stream->is_aside;
    cl_event copied = NULL;
    cl_int status = below.clEnqueueCopyBuffer(
        stream->object.handle, stage->buffer, sharing->root->object.handle, 0, stage->range.start,
        range_size(stage->range), aside, aside ? &stage->written : NULL, stream_has_company(stream) ? &copied : NULL);
    if (status != CL_SUCCESS)
        return refuse(status, "the driver refused to copy an earlier launch's writes back to the parent");
    stage->state = STAGE_CURRENT;
    stream->late = ++stream->enqueued;
    stage_keep_event(&stage->written, NULL);
    if (aside)
        stage_keep_event(&stage->last_use, copied);
    if (copied)
        stream_set_fence(stream, copied);
    claims_add(&sharing->late_writers, stream, stage->range);
    stage_charge(stage);
    return CL_SUCCESS;
}

cl_int stage_write_back(Sharing *sharing, Stage *stage)
{
    return stage->state == STAGE_AHEAD ? write_back_on(sharing, stage, stage->stream) : CL_SUCCESS;
}

cl_int stage_write_back_aside(Sharing *sharing, Stage *stage)
{
    Stream *aside = stage->state == STAGE_AHEAD && stage->written ? stream_aside(stage->stream) : NULL;
    return aside ? write_back_on(sharing, stage, aside) : stage_write_back(sharing, stage);
}

void stage_remove(Stage **link)
{
    Stage *stage = *link;
    *link = stage->next;
    release_buffer_later(stage->buffer);
    release_buffer_later(stage->part);
    release_event_later(stage->last_use);
    release_event_later(stage->written);
    free(stage);
}

void stages_trim(Sharing *sharing)
{
    size_t count = 0, bytes = 0;
    for (Stage **link = &sharing->stages; *link;) {
        Stage *stage = *link;
        bool kept = stage->taken || (++count <= MOST_STAGES && (bytes += stage->capacity) <= budget_of(sharing));
        stage->taken = false;
        if (kept || stage_write_back(sharing, stage) != CL_SUCCESS)
            link = &stage->next;
        else
            stage_remove(link);
    }
}
