/* In the order of a job: form the windows, settle the bytes, fill the stages, hand them out, merge, close. */
#include "emulate/windows.h"

#include "emulate/deferral.h"
#include "emulate/merging.h"
#include "emulate/stages.h"
#include "track/state.h"

#include <stdlib.h>

typedef struct Window {
    Area *root;
    Range range;
    Range part; /* of the stage, for the touches that start later; empty if there are none */
    const Site *made;
    bool writes, means_to_write, deferred;
    Stage *stage;
    Stage *before; /* if it is merged */
} Window;

#define FOR_EACH_WINDOW(window, job) \
    for (Window *window = (job)->windows; window && window < (job)->windows + (job)->window_count; window++)

static bool needs_window(const Job *job, const Touch *touch)
{
    return touch->moved && !touch->window &&
           (touch->reach == REACH_OBJECT || (touch->size && touch->grain && touch->range.start % touch->grain) ||
            (job->keeps_apart && touch == job->touches));
}

static Touch *lowest_without_window(const Job *job)
{
    Touch *lowest = NULL;
    FOR_EACH_TOUCH (touch, job)
        if (needs_window(job, touch) && (!lowest || touch->range.start < lowest->range.start))
            lowest = touch;
    return lowest;
}

/* A later start takes the stage's one sub-buffer, of which not every driver makes images. */
static bool can_share(const Window *window, const Touch *touch)
{
    size_t distance = touch->range.start - window->range.start;
    if (window->root != touch->area->root || !ranges_overlap(window->range, touch->range))
        return false;
    return !distance || (distance % window->root->devices->alignment == 0 && !touch->area->recipe &&
                         (!window->part.start || window->part.start == distance));
}

static Window *window_for(Job *job, const Touch *touch)
{
    FOR_EACH_WINDOW (window, job)
        if (can_share(window, touch))
            return window;
    if (!job->windows)
        job->windows = allocate(job->touch_count * sizeof *job->windows);
    Window *window = &job->windows[job->window_count++];
    *window = (Window){.root = touch->area->root, .range = touch->range, .made = &touch->area->object.made};
    return window;
}

static void form_windows(Job *job)
{
    for (Touch *touch; (touch = lowest_without_window(job));) {
        Window *window = touch->window = window_for(job, touch);
        window->range = range_hull(window->range, touch->range);
        if (touch->range.start != window->range.start)
            window->part = (Range){touch->range.start - window->range.start, range_size(window->range)};
        window->writes |= touch->use & WRITES;
        window->means_to_write |= (touch->use & (WRITES | SAYS_CONST)) == WRITES;
    }
}

/* Which of READS and WRITES the command does to the window's bytes by another way than its stage. */
static unsigned other_uses(const Job *job, const Window *window)
{
    unsigned uses = 0;
    FOR_EACH_TOUCH (touch, job)
        if (touch->area && touch->area->root == window->root && touch->window != window &&
            ranges_overlap(touch->range, window->range))
            uses |= touch->use;
    return uses;
}

static void plan_window(const Job *job, Window *window)
{
    Sharing *sharing = window->root->sharing;
    unsigned others = other_uses(job, window);
    if (others && window->means_to_write && !job->is_copy)
        listener.fell_short(false, "a slice that it may write overlaps another argument; within "
                                   "this launch neither sees the other's writes");
    window->deferred = !(others & WRITES) && deferral_allowed(sharing, job->stream, window->range);
    if (window->deferred)
        window->stage = stage_take_holding(sharing, job->stream, window->range, window->part);
}

static cl_int follow_late_writers(Job *job, Sharing *sharing, Range range)
{
    for (const Claim *claim = claims_current(&sharing->late_writers); claim; claim = claim->next) {
        if (claim->stream == job->stream || !ranges_overlap(claim->range, range))
            continue;
        cl_int status = stream_fence(claim->stream);
        if (status != CL_SUCCESS)
            return status;
        if (claim->stream->fence && !event_ended(claim->stream->fence))
            wait_list_add(&job->waits, claim->stream->fence);
    }
    return CL_SUCCESS;
}

/* Afterwards the root has these bytes by the time the command starts, unless `own` has them. */
static cl_int settle(Job *job, Sharing *sharing, Range range, bool writes, const Stage *own)
{
    for (Stage *stage = sharing->stages; stage; stage = stage->next) {
        if (stage == own || stage->state == STAGE_SPARE || !ranges_overlap(stage->range, range))
            continue;
        cl_int status =
            stage->stream == job->stream ? stage_write_back(sharing, stage) : stage_write_back_aside(sharing, stage);
        if (status != CL_SUCCESS)
            return status;
        if (writes)
            stage->state = STAGE_SPARE;
    }
    return follow_late_writers(job, sharing, range);
}

static cl_int settle_all(Job *job)
{
    cl_int status = CL_SUCCESS;
    FOR_EACH_TOUCH (touch, job)
        if (touch->area && status == CL_SUCCESS)
            status = settle(job, touch->area->root->sharing, touch->range, touch->use & WRITES,
                            touch->window ? touch->window->stage : NULL);
    return status;
}

static Stage *take_stage(Job *job, const Window *window, Range part, cl_int *status)
{
    Stage *stage = stage_take_spare(window->root->sharing, job->stream, range_size(window->range), part, status);
    if (!stage)
        return NULL;
    if (stage->last_use)
        wait_list_add(&job->waits, stage->last_use);
    stage->range = window->range;
    stage->made = *window->made;
    stage_charge(stage);
    return stage;
}

static void note_last_use(const Window *window, cl_event event)
{
    stage_keep_event(&window->stage->last_use, event);
    if (window->before)
        stage_keep_event(&window->before->last_use, event);
}

static Merge merge_of(const Window *window)
{
    return (Merge){window->root->object.handle, window->before->buffer, window->stage->buffer, window->range};
}

typedef enum { FILL_STAGE, FILL_BEFORE, FILL_BOTH } Filling;

static cl_int send_filling(const Job *job, const Window *window, Filling filling, cl_event *event)
{
    cl_mem from = window->root->object.handle, to = window->stage->buffer;
    size_t offset = window->range.start;
    if (filling == FILL_BOTH) {
        Merge merge = merge_of(window);
        return merge_enqueue(job, window->root->devices->fork, &merge, event);
    }
    if (filling == FILL_BEFORE) {
        from = to;
        to = window->before->buffer;
        offset = 0;
    }
    return below.clEnqueueCopyBuffer(job->queue, from, to, offset, 0, range_size(window->range), job->waits.count,
                                     job->waits.events, event);
}

static cl_int fill(Job *job, const Window *window, Filling filling)
{
    cl_event filled = NULL;
    cl_int status = send_filling(job, window, filling, job->stream->in_order && !gates_exist() ? NULL : &filled);
    if (status != CL_SUCCESS || !filled)
        return status;
    if (!job->stream->in_order)
        note_last_use(window, filled);
    gates_keep(filled);
    wait_list_add(&job->waits, filled);
    release_event_later(filled);
    return CL_SUCCESS;
}

/* No kernel may read a write-only root. With several devices, a driver may take any kernel for one that writes. */
static bool can_fork(const Area *root)
{
    return !(root->access & CL_MEM_WRITE_ONLY) && !root->devices->several;
}

static cl_int fill_window(Job *job, Window *window)
{
    if (window->stage)
        return CL_SUCCESS;
    bool merged = window->writes && !window->deferred;
    cl_int status = merged ? merge_prepare(window->root->devices) : CL_SUCCESS;
    if (status == CL_SUCCESS)
        window->stage = take_stage(job, window, window->part, &status);
    if (status == CL_SUCCESS && merged)
        window->before = take_stage(job, window, (Range){0}, &status);
    if (status != CL_SUCCESS)
        return status;
    if (merged && can_fork(window->root))
        return fill(job, window, FILL_BOTH);
    status = fill(job, window, FILL_STAGE);
    return status == CL_SUCCESS && merged ? fill(job, window, FILL_BEFORE) : status;
}

/* An image that is made here is released once the command has it. */
static cl_int hand_out(Touch *touch)
{
    const Window *window = touch->window;
    const ImageRecipe *recipe = touch->area->recipe;
    cl_int status = CL_SUCCESS;
    touch->handle = window->stage->buffer;
    touch->offset = 0;
    if (recipe) {
        cl_image_desc shape = recipe->shape;
        shape.buffer = touch->handle;
        touch->handle = below.clCreateImage(window->root->devices->object.handle, touch->area->access, &recipe->format,
                                            &shape, NULL, &status);
        release_buffer_later(touch->handle);
    } else if (touch->range.start != window->range.start) {
        touch->handle = stage_part(window->stage, window->part, &status);
    }
    return status;
}

cl_int windows_open(Job *job)
{
    form_windows(job);
    FOR_EACH_WINDOW (window, job)
        plan_window(job, window);
    cl_int status = settle_all(job);
    FOR_EACH_WINDOW (window, job)
        status = status ? status : fill_window(job, window);
    FOR_EACH_TOUCH (touch, job)
        if (touch->window && status == CL_SUCCESS)
            status = hand_out(touch);
    return status;
}

bool windows_need_event(const Job *job)
{
    FOR_EACH_WINDOW (window, job)
        if (window->before || !job->stream->in_order || (window->writes && stream_has_company(job->stream)))
            return true;
    return false;
}

static void keep_bytes(const Job *job, const Window *window)
{
    Stage *stage = window->stage;
    if (window->writes) {
        stage->state = STAGE_AHEAD;
        stage_keep_event(&stage->written, job->own_event);
        stage->made = *window->made;
    } else if (stage->state == STAGE_SPARE) {
        stage->state = STAGE_CURRENT;
    }
}

/* No kernel may write to a read-only root. Only the host's own commands do, and those get a plain copy. */
static cl_int send_merge(const Job *job, const Window *window, cl_event *merged)
{
    const Area *root = window->root;
    if (root->access & CL_MEM_READ_ONLY)
        return below.clEnqueueCopyBuffer(job->queue, window->stage->buffer, root->object.handle, 0, window->range.start,
                                         range_size(window->range), job->waits.count, job->waits.events, merged);
    Merge merge = merge_of(window);
    return merge_enqueue(job, root->devices->merge, &merge, merged);
}

/* Each merge waits for the command's event even on an in-order queue, so that it fails if the command does. */
static cl_int merge_window(Job *job, const Window *window, cl_event *last)
{
    cl_event merged;
    wait_list_add(&job->waits, *last ? *last : job->own_event);
    cl_int status = send_merge(job, window, &merged);
    if (status != CL_SUCCESS)
        return refuse(status, "the driver refused the kernel that merges a slice's writes into its parent");
    gates_keep(*last ? *last : job->own_event);
    gates_keep(merged);
    release_event_later(*last);
    *last = merged;
    stage_charge(window->stage);
    return CL_SUCCESS;
}

cl_int windows_merge(Job *job, cl_event *last)
{
    cl_int status = CL_SUCCESS;
    FOR_EACH_WINDOW (window, job) {
        if (window->deferred)
            keep_bytes(job, window);
        else if (window->before && status == CL_SUCCESS)
            status = merge_window(job, window, last);
        if (!job->stream->in_order)
            note_last_use(window, *last ? *last : job->own_event);
    }
    return status;
}

static bool is_first_of_root(const Job *job, const Window *window)
{
    const Window *first = job->windows;
    while (first->root != window->root)
        first++;
    return first == window;
}

void windows_close(Job *job)
{
    FOR_EACH_WINDOW (window, job)
        if (is_first_of_root(job, window))
            stages_trim(window->root->sharing);
    free(job->windows);
}
