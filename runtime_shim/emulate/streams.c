/* The life of a queue's record, then its progress, then claims. */
#include "emulate/streams.h"

#include "emulate/deferral.h"
#include "track/state.h"

#include <stdatomic.h>
#include <stdlib.h>

static Stream *streams;
static atomic_uint passing_writes;

/* A queue that is known to be busy, so that a run of launches on it need not take the lock. */
static _Atomic(cl_command_queue) busy;

static void end_aside(Stream *aside)
{
    cl_command_queue queue = aside->object.handle;
    record_release(aside);
    flush_later(queue);
    below.clReleaseCommandQueue(queue);
}

static void stream_released(Object *object)
{
    Stream *stream = (Stream *)object, **link = &streams;
    deferral_end_stream(stream);
    if (stream->aside)
        end_aside(stream->aside);
    stream->fenced = stream->late;
    if (stream->devices->object.references > 1 && stream->finished < stream->enqueued &&
        below.clEnqueueMarkerWithWaitList(object->handle, 0, NULL, &stream->ending) == CL_SUCCESS)
        claims_add(&stream->devices->draining, stream, (Range){0});
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    record_release(stream->devices);
    stream->devices = NULL;
    busy = NULL;
}

static void stream_destroy(Object *object)
{
    release_event_later(((Stream *)object)->fence);
    release_event_later(((Stream *)object)->ending);
}

Stream *stream_add(cl_command_queue queue)
{
    cl_command_queue_properties properties;
    cl_context context;
    if (below.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL) ||
        below.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL))
        return NULL;
    Stream *stream = table_add(&records, OBJECT_QUEUE, queue, sizeof *stream);
    stream->object.released = stream_released;
    stream->object.destroy = stream_destroy;
    stream->devices = device_set_of(context);
    below.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof stream->device, &stream->device, NULL);
    stream->in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    stream->next = streams;
    return streams = stream;
}

Stream *streams_first(void)
{
    return streams;
}

bool stream_has_company(const Stream *stream)
{
    for (const Stream *other = streams; other; other = other->next)
        if (other != stream && other->devices == stream->devices && !other->is_aside)
            return true;
    return false;
}

Stream *stream_aside(Stream *stream)
{
    if (stream->aside || !below.clCreateCommandQueue)
        return stream->aside;
    cl_command_queue queue = below.clCreateCommandQueue(stream->devices->object.handle, stream->device, 0, NULL);
    if (queue && (stream->aside = stream_add(queue)))
        stream->aside->is_aside = true;
    else if (queue)
        below.clReleaseCommandQueue(queue);
    return stream->aside;
}

void passing_write_end(void)
{
    passing_writes--;
}

bool passing_writes_exist(void)
{
    return passing_writes != 0;
}

void passing_write_begin(cl_command_queue queue, bool blocking)
{
    passing_writes++;
    if (blocking || atomic_load_explicit(&busy, memory_order_relaxed) == queue)
        return;
    emulation_lock();
    Stream *stream = stream_of(queue);
    if (stream)
        stream->enqueued++;
    else
        deferral_stop();
    atomic_store_explicit(&busy, queue, memory_order_relaxed);
    emulation_unlock();
}

uint64_t stream_begin_wait(Stream *stream)
{
    object_hold(stream);
    atomic_store_explicit(&busy, NULL, memory_order_relaxed);
    return stream->enqueued;
}

void stream_end_wait(Stream *stream, uint64_t number, bool succeeded)
{
    if (succeeded && number > stream->finished)
        stream->finished = number;
    object_drop(stream);
}

/* Whoever waits for the fence also waits for the queues that its commands wait for, so all are flushed. */
void stream_set_fence(Stream *stream, cl_event fence)
{
    release_event_later(stream->fence);
    stream->fence = fence;
    stream->fenced = stream->late;
    for (const Stream *other = streams; other; other = other->next)
        if (other->devices == stream->devices && other->finished < other->enqueued)
            flush_later(other->object.handle);
}

cl_int stream_fence(Stream *stream)
{
    if (stream->late <= stream->fenced || stream->late <= stream->finished)
        return CL_SUCCESS;
    cl_event fence;
    cl_int status = below.clEnqueueMarkerWithWaitList(stream->object.handle, 0, NULL, &fence);
    if (status == CL_SUCCESS)
        stream_set_fence(stream, fence);
    return status;
}

cl_event stream_marker(const Stream *stream)
{
    cl_event marker = stream->ending;
    if (marker)
        below.clRetainEvent(marker);
    else if (stream->object.references && !below.clEnqueueMarkerWithWaitList(stream->object.handle, 0, NULL, &marker))
        flush_later(stream->object.handle);
    return marker;
}

static bool claim_ended(const Claim *claim)
{
    Stream *stream = claim->stream;
    cl_event last = stream->is_aside ? stream->fence : stream->ending;
    if (claim->number > stream->finished && last && event_ended(last))
        stream->finished = stream->enqueued;
    return claim->number <= stream->finished;
}

static void remove_claim(Claim **link)
{
    Claim *claim = *link;
    *link = claim->next;
    object_drop(claim->stream);
    free(claim);
}

Claim *claims_current(Claim **list)
{
    for (Claim **link = list; *link;)
        if (claim_ended(*link))
            remove_claim(link);
        else
            link = &(*link)->next;
    return *list;
}

void claims_add(Claim **list, Stream *stream, Range range)
{
    Claim *claim = claims_current(list);
    while (claim && claim->stream != stream)
        claim = claim->next;
    if (!claim) {
        claim = allocate(sizeof *claim);
        *claim = (Claim){.next = *list, .stream = object_hold(stream), .range = range};
        *list = claim;
    }
    claim->range = range_hull(claim->range, range);
    claim->number = stream->enqueued;
}

void claims_clear(Claim **list)
{
    while (*list)
        remove_claim(list);
}
