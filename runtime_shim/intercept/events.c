/* Everything that orders commands or tells the host that they have ended: fences, waits, events, callbacks. */
#include "intercept/enqueue.h"

#include "checks/check.h"
#include "track/state.h"

#include <stdlib.h>

INTERCEPT_ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue queue, WAITING), (queue, WAITED),
                  .fence = FENCE_MARKER)
INTERCEPT_ENQUEUE(clEnqueueBarrierWithWaitList, (cl_command_queue queue, WAITING), (queue, WAITED),
                  .fence = FENCE_BARRIER)

INTERCEPT(clEnqueueMarker, (cl_command_queue queue, cl_event *event), (queue, event))
{
    Request request = {.queue = queue, .event = event, .fence = FENCE_MARKER};
    Enqueue enqueue;
    enqueue_begin(&enqueue, &request);
    return enqueue_end(&enqueue, driver.clEnqueueMarker(queue, event));
}

INTERCEPT(clEnqueueBarrier, (cl_command_queue queue), (queue))
{
    Request request = {.queue = queue, .fence = FENCE_BARRIER};
    Enqueue enqueue;
    enqueue_begin(&enqueue, &request);
    return enqueue_end(&enqueue, driver.clEnqueueBarrier(queue));
}

INTERCEPT(clEnqueueWaitForEvents, (cl_command_queue queue, cl_uint waits, const cl_event *wait_list),
          (queue, waits, wait_list))
{
    Request request = {.queue = queue, .waits = waits, .wait_list = wait_list, .fence = FENCE_BARRIER};
    Enqueue enqueue;
    enqueue_begin(&enqueue, &request);
    return enqueue_end(&enqueue, driver.clEnqueueWaitForEvents(queue, waits, wait_list));
}

/* Seen only so that a clFinish inside it, which is how Oclgrind flushes, is known to be the driver's. */
INTERCEPT(clFlush, (cl_command_queue queue), (queue))
{
    return driver.clFlush(queue);
}

/* What other threads enqueue meanwhile is not waited for, so the clock is read first. */
INTERCEPT(clFinish, (cl_command_queue handle), (handle))
{
    shim_lock();
    Queue *queue = object_find(OBJECT_QUEUE, handle);
    Clock clock = queue ? queue->all : (Clock){0};
    uint64_t latest = order_latest();
    shim_unlock();
    cl_int status = driver.clFinish(handle);
    if (!queue)
        return status;
    shim_lock();
    if (status != CL_SUCCESS)
        queue_failed(queue, status);
    queue_retire(queue, latest);
    commands_finished(&clock);
    shim_unlock();
    return status;
}

/* The host has learnt an event's status. A command that failed has ended too. */
static void note_status(const Event *event, cl_int status)
{
    if (status > CL_COMPLETE)
        return;
    if (!event) {
        order_presume_finished();
        return;
    }
    if (status < 0)
        event_failed(event, status);
    commands_finished(&event->clock);
}

static cl_int status_of(cl_event event)
{
    cl_int status = CL_QUEUED;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return status;
}

INTERCEPT(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
{
    cl_int result = driver.clWaitForEvents(count, events);
    if (!events || result == CL_INVALID_EVENT || result == CL_INVALID_CONTEXT)
        return result;
    for (cl_uint i = 0; i < count; i++) {
        cl_int status = result == CL_SUCCESS ? CL_COMPLETE : status_of(events[i]);
        shim_lock();
        note_status(object_find(OBJECT_EVENT, events[i]), status);
        shim_unlock();
    }
    return result;
}

INTERCEPT(clGetEventInfo, (cl_event event, cl_event_info name, size_t room, void *value, size_t *size),
          (event, name, room, value, size))
{
    cl_int result = driver.clGetEventInfo(event, name, room, value, size);
    if (result == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value) {
        shim_lock();
        note_status(object_find(OBJECT_EVENT, event), *(const cl_int *)value);
        shim_unlock();
    }
    return result;
}

INTERCEPT_QUERY(clGetEventProfilingInfo,
                (cl_event event, cl_profiling_info name, size_t room, void *value, size_t *size),
                (event, name, room, value, size))

typedef void(CL_CALLBACK *EventCallback)(cl_event, cl_int, void *);

typedef struct {
    EventCallback callback;
    void *data;
    Event *event; /* held */
    cl_int trigger;
} Relay;

/* A callback may signal the program's other threads, so its status is noted before it runs. */
static void CL_CALLBACK run_callback(cl_event handle, cl_int status, void *data)
{
    Relay relay = *(Relay *)data;
    free(data);
    ACTIVATION("an event callback");
    activation.kind = ACTIVATION_CALLBACK;
    activation.outer = innermost;
    innermost = &activation;
    shim_lock();
    if (relay.trigger == CL_COMPLETE || status < 0)
        note_status(relay.event, status);
    object_drop(relay.event);
    shim_unlock();
    relay.callback(handle, status, relay.data);
}

INTERCEPT(clSetEventCallback, (cl_event event, cl_int trigger, EventCallback callback, void *data),
          (event, trigger, callback, data))
{
    if (!callback)
        return driver.clSetEventCallback(event, trigger, callback, data);
    Relay *relay = allocate(sizeof *relay);
    shim_lock();
    *relay = (Relay){callback, data, object_hold(object_find(OBJECT_EVENT, event)), trigger};
    shim_unlock();
    cl_int result = driver.clSetEventCallback(event, trigger, run_callback, relay);
    if (result != CL_SUCCESS) {
        shim_lock();
        object_drop(relay->event);
        shim_unlock();
        free(relay);
    }
    return result;
}

static void note_user_event(cl_event handle)
{
    shim_lock();
    Event *event = event_add(handle, site_of(innermost->call));
    event->gate = event->clock.gates = gate_close();
    shim_unlock();
}

INTERCEPT_CREATION(cl_event, clCreateUserEvent, (cl_context context, cl_int *status), (context, status),
                   note_user_event(handle))

/* The gate opens only after the driver's call: until then, serial mode must not wait behind it. */
INTERCEPT(clSetUserEventStatus, (cl_event handle, cl_int status), (handle, status))
{
    shim_lock();
    Event *event = object_hold(object_find(OBJECT_EVENT, handle));
    uint64_t gate = event && status <= CL_COMPLETE ? event->gate : 0;
    if (gate) {
        event->gate = 0;
        NOTIFY(gate_opened, gate);
    }
    if (gate && status < 0)
        event_failed(event, status);
    shim_unlock();
    cl_int result = driver.clSetUserEventStatus(handle, status);
    shim_lock();
    gate_open(gate);
    object_drop(event);
    shim_unlock();
    return result;
}

INTERCEPT_COUNT(cl_event, clRetainEvent, note_retain(OBJECT_EVENT, handle))

/* The last chance to see a failure that the program never asks about. The host learns nothing from it. */
static void release_event(cl_event handle)
{
    shim_lock();
    Event *event = object_find(OBJECT_EVENT, handle);
    if (event && event->queue && event->object.references == 1) {
        shim_unlock();
        cl_int status = status_of(handle);
        shim_lock();
        if (status < 0)
            event_failed(event, status);
    }
    object_release(OBJECT_EVENT, handle);
    shim_unlock();
}

INTERCEPT_COUNT(cl_event, clReleaseEvent, release_event(handle))
