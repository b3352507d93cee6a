/* Queues, user events, and the events that stand for a command and its merges. */
#include "emulate/aliases.h"
#include "emulate/deferral.h"
#include "emulate/partings.h"
#include "track/state.h"

#include <stdlib.h>

static cl_command_queue note_queue(cl_command_queue queue)
{
    emulation_lock();
    if (queue)
        stream_add(queue);
    emulation_unlock();
    return queue;
}

cl_command_queue emulate_clCreateCommandQueue(cl_context context, cl_device_id device,
                                              cl_command_queue_properties properties, cl_int *status)
{
    return note_queue(below.clCreateCommandQueue(context, device, properties, status));
}

cl_command_queue emulate_clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                            const cl_queue_properties *properties, cl_int *status)
{
    return note_queue(below.clCreateCommandQueueWithProperties(context, device, properties, status));
}

cl_int emulate_clRetainCommandQueue(cl_command_queue queue)
{
    count_retain(OBJECT_QUEUE, queue);
    return below.clRetainCommandQueue(queue);
}

cl_int emulate_clReleaseCommandQueue(cl_command_queue queue)
{
    count_release(OBJECT_QUEUE, queue);
    return below.clReleaseCommandQueue(queue);
}

cl_int emulate_clFinish(cl_command_queue queue)
{
    emulation_lock();
    Stream *stream = stream_of(queue);
    uint64_t number = stream ? stream_begin_wait(stream) : 0;
    emulation_unlock();
    cl_int status = below.clFinish(queue);
    emulation_lock();
    if (stream)
        stream_end_wait(stream, number, status == CL_SUCCESS);
    partings_collect();
    emulation_unlock();
    return status;
}

cl_event emulate_clCreateUserEvent(cl_context context, cl_int *status)
{
    cl_event event = below.clCreateUserEvent(context, status);
    emulation_lock();
    if (event) {
        deferral_settle();
        gate_add();
    }
    emulation_unlock();
    return event;
}

/* A copy that is cancelled would leave a stage with bytes that are not the slice's. */
cl_int emulate_clSetUserEventStatus(cl_event event, cl_int status)
{
    cl_int result = below.clSetUserEventStatus(event, status);
    if (result != CL_SUCCESS)
        return result;
    emulation_lock();
    if (status < 0)
        deferral_stop();
    gate_remove();
    emulation_unlock();
    return result;
}

cl_int emulate_clRetainEvent(cl_event event)
{
    if (aliases_exist())
        count_retain(OBJECT_EVENT, event);
    return below.clRetainEvent(event);
}

cl_int emulate_clReleaseEvent(cl_event event)
{
    if (aliases_exist())
        count_release(OBJECT_EVENT, event);
    return below.clReleaseEvent(event);
}

/* The event of the program's own command, which lives as long as the one given. */
static cl_event command_of(cl_event event)
{
    if (!aliases_exist())
        return event;
    emulation_lock();
    const Alias *alias = alias_of(event);
    cl_event command = alias ? alias->command : event;
    emulation_unlock();
    return command;
}

cl_int emulate_clGetEventInfo(cl_event event, cl_event_info name, size_t room, void *value, size_t *size)
{
    return below.clGetEventInfo(name == CL_EVENT_COMMAND_TYPE ? command_of(event) : event, name, room, value, size);
}

/* A program may poll this to learn that the command has ended, so there is no answer until the merge has. */
cl_int emulate_clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t room, void *value, size_t *size)
{
    cl_event command = command_of(event);
    cl_ulong time;
    cl_int status =
        command == event ? CL_SUCCESS : below.clGetEventProfilingInfo(event, name, sizeof time, &time, NULL);
    return status != CL_SUCCESS ? status : below.clGetEventProfilingInfo(command, name, room, value, size);
}

typedef struct {
    void(CL_CALLBACK *callback)(cl_event, cl_int, void *);
    void *data;
} AliasCallback;

static void CL_CALLBACK call_back(cl_event event, cl_int status, void *data)
{
    AliasCallback own = *(AliasCallback *)data;
    free(data);
    own.callback(event, status, own.data);
    count_release(OBJECT_EVENT, event);
}

/* A callback may ask for the times of an event that the program has released, so it counts as a reference. */
cl_int emulate_clSetEventCallback(cl_event event, cl_int trigger, void(CL_CALLBACK *callback)(cl_event, cl_int, void *),
                                  void *data)
{
    if (!callback || command_of(event) == event)
        return below.clSetEventCallback(event, trigger, callback, data);
    AliasCallback *own = allocate(sizeof *own);
    *own = (AliasCallback){callback, data};
    count_retain(OBJECT_EVENT, event);
    cl_int status = below.clSetEventCallback(event, trigger, call_back, own);
    if (status != CL_SUCCESS) {
        count_release(OBJECT_EVENT, event);
        free(own);
    }
    return status;
}
