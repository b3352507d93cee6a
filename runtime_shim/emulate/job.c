/* Read from job_begin and job_end upwards. What concerns stages is in windows.c. */
#include "emulate/job.h"

#include "emulate/aliases.h"
#include "emulate/deferral.h"
#include "emulate/turns.h"
#include "emulate/windows.h"
#include "track/state.h"

#include <stdlib.h>
#include <string.h>

bool wait_list_has(const WaitList *list, cl_event event)
{
    for (cl_uint i = 0; i < list->count; i++)
        if (list->events[i] == event)
            return true;
    return false;
}

void wait_list_add(WaitList *list, cl_event event)
{
    if (wait_list_has(list, event))
        return;
    cl_event *events = reallocate(list->is_copy ? (void *)list->events : NULL, (list->count + 1) * sizeof event);
    if (!list->is_copy && list->count)
        memcpy(events, list->events, list->count * sizeof event);
    events[list->count] = event;
    *list = (WaitList){events, list->count + 1, true};
}

/* Leaves an area only in the touches of sliced roots, and returns whether there is one. */
static bool find_areas(Job *job)
{
    bool found = false;
    FOR_EACH_TOUCH (touch, job) {
        if (!touch->area)
            touch->area = area_of(touch->handle);
        if (touch->area && !touch->area->root->sharing)
            touch->area = NULL;
        found |= touch->area != NULL;
    }
    return found;
}

static bool may_write(const Job *job)
{
    for (size_t i = 0; i < job->touch_count; i++)
        if (job->touches[i].use & WRITES)
            return true;
    return false;
}

/* A queue that an extension made is known only for this job, since its end would not be seen. */
static cl_int find_stream(Job *job)
{
    job->stream = stream_of(job->queue);
    if (!job->stream && job->queue && (job->stream = stream_add(job->queue))) {
        job->stream_is_adopted = true;
        deferral_stop();
    }
    if (!job->stream)
        return CL_INVALID_COMMAND_QUEUE;
    return !job->waits.count == !job->waits.events ? CL_SUCCESS : CL_INVALID_EVENT_WAIT_LIST;
}

static bool moves_within_root(const Job *job)
{
    const Area *from = job->is_copy ? job->touches[0].area : NULL, *to = job->is_copy ? job->touches[1].area : NULL;
    return from && to && from->root == to->root && (from->emulated || to->emulated);
}

/* A slice and a real sub-buffer of its root are copied between as two places in the root. */
static void choose_moved(Job *job)
{
    FOR_EACH_TOUCH (touch, job)
        touch->moved = touch->area && (touch->area->emulated || moves_within_root(job));
    job->keeps_apart &= moves_within_root(job);
}

static cl_int check_touch(const Job *job, const Touch *touch)
{
    cl_mem_flags barred = CL_MEM_HOST_NO_ACCESS | (touch->use & READS ? CL_MEM_HOST_WRITE_ONLY : 0) |
                          (touch->use & WRITES ? CL_MEM_HOST_READ_ONLY : 0);
    if (touch->area->root->devices != job->stream->devices)
        return CL_INVALID_CONTEXT;
    if (touch->reach == REACH_BYTES && ((touch->grain && touch->offset % touch->grain) ||
                                        !bytes_fit(touch->offset, touch->size, range_size(touch->area->range))))
        return CL_INVALID_VALUE;
    return touch->use & BY_HOST && touch->area->access & barred ? CL_INVALID_OPERATION : CL_SUCCESS;
}

static cl_int place_touch(const Job *job, Touch *touch)
{
    Range range = touch->area->range;
    if (touch->reach == REACH_BYTES && bytes_fit(touch->offset, touch->size, range_size(range)))
        range = (Range){range.start + touch->offset, range.start + touch->offset + touch->size};
    touch->range = range;
    if (!touch->moved)
        return CL_SUCCESS;
    cl_int status = check_touch(job, touch);
    touch->handle = touch->area->root->object.handle;
    touch->offset = touch->reach == REACH_BYTES && !touch->size ? 0 : range.start;
    return status;
}

static cl_int place_touches(Job *job)
{
    cl_int status = CL_SUCCESS;
    choose_moved(job);
    for (size_t i = 0; i < job->touch_count && status == CL_SUCCESS; i++)
        if (job->touches[i].area)
            status = place_touch(job, &job->touches[i]);
    if (status == CL_SUCCESS && moves_within_root(job) && !job->keeps_apart &&
        ranges_overlap(job->touches[0].range, job->touches[1].range))
        return CL_MEM_COPY_OVERLAP;
    return status;
}

static bool needs_event(const Job *job)
{
    return job->blocking || job->stream->devices->several || windows_need_event(job);
}

bool job_begin(Job *job)
{
    if (may_write(job))
        passing_write_begin(job->queue, job->blocking);
    if (!slices_were_made())
        return true;
    emulation_lock();
    job->active = find_areas(job);
    if (!job->active) {
        emulation_unlock();
        return true;
    }
    if (may_write(job))
        passing_write_end();
    if ((job->status = find_stream(job)) || (job->status = place_touches(job)) || (job->status = turns_check(job)) ||
        (job->status = windows_open(job)))
        return false;
    turns_follow(job, false);
    job->given_event = job->event;
    job->event = job->event || needs_event(job) ? &job->own_event : NULL;
    job->must_wait = job->blocking;
    job->blocking = CL_FALSE;
    return true;
}

static void note_claims(const Job *job)
{
    job->stream->enqueued++;
    FOR_EACH_TOUCH (touch, job) {
        if (!touch->area)
            continue;
        if (touch->use & WRITES)
            claims_add(&touch->area->root->sharing->writers, job->stream, touch->range);
        if (touch->area->emulated && touch->area->object.references)
            claims_add(&touch->area->users, job->stream, touch->range);
    }
}

/* Merges follow the command. The program gets the event of the last, which answers for the command's own. */
static cl_int finish_commands(Job *job)
{
    cl_event merged = NULL;
    turns_follow(job, true);
    cl_int status = windows_merge(job, &merged);
    if (merged) {
        if (job->given_event && status == CL_SUCCESS)
            alias_add(merged, job->own_event);
        else
            release_event_later(job->own_event);
        job->own_event = merged;
    }
    note_claims(job);
    turns_note(job);
    return status;
}

/* The lock is given up meanwhile. `number` is the command's own: write-backs may have come after it. */
static cl_int wait_for_job(const Job *job, uint64_t number)
{
    stream_begin_wait(job->stream);
    emulation_unlock();
    cl_int status = below.clWaitForEvents(1, &job->own_event);
    emulation_lock();
    stream_end_wait(job->stream, number, status == CL_SUCCESS && job->stream->in_order);
    return status;
}

cl_int job_end(Job *job)
{
    if (!job->active && may_write(job))
        passing_write_end();
    if (!job->active)
        return job->status;
    if (job->status == CL_SUCCESS)
        job->status = finish_commands(job);
    uint64_t number = job->stream ? job->stream->enqueued : 0;
    windows_close(job);
    if (job->status == CL_SUCCESS && job->must_wait)
        job->status = wait_for_job(job, number);
    if (job->status == CL_SUCCESS && job->given_event) {
        *job->given_event = job->own_event;
    } else if (job->own_event) {
        record_release(alias_of(job->own_event));
        release_event_later(job->own_event);
    }
    if (job->waits.is_copy)
        free((void *)job->waits.events);
    if (job->stream_is_adopted)
        record_release(job->stream);
    emulation_unlock();
    return job->status;
}
