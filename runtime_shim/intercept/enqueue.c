/* Before the driver's call: make the command and show it to the checks. After it: submit the command.
 *
 * The shim asks for no events of its own, since one costs a GPU more than a small launch does. There
 * are two exceptions. Serial mode waits for each command. And a queue that the host does not wait on
 * gets a marker after every PROBE_INTERVAL commands, whose callback retires them. */
#include "intercept/enqueue.h"

#include "checks/check.h"
#include "intercept/causes.h"
#include "intercept/watchdog.h"
#include "trace/writer.h"
#include "track/journal.h"
#include "track/state.h"

#include <pthread.h>
#include <stdlib.h>

enum { PROBE_INTERVAL = 4096 };

/* Held from before a command to its end, in serial mode. Taken before the shim's lock. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

/* Takes the lock. A queue that came from an extension is adopted here. */
static Queue *lock_queue(cl_command_queue handle)
{
    shim_lock();
    Queue *queue = object_find(OBJECT_QUEUE, handle);
    if (queue || !handle)
        return queue;
    shim_unlock();
    cl_command_queue_properties properties;
    cl_int status = driver.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    shim_lock();
    queue = object_find(OBJECT_QUEUE, handle);
    return queue || status != CL_SUCCESS ? queue : queue_add(handle, properties, (Site){0});
}

static void use_operand(Command *command, const Operand *operand)
{
    Memory *memory = NULL;
    size_t offset = operand->offset;
    if (operand->object) {
        NOTIFY(passing_handle, operand->object);
        memory = object_find(OBJECT_MEMORY, operand->object);
    } else if (operand->pointer && (memory = svm_holding(operand->pointer))) {
        offset = (uintptr_t)operand->pointer - (uintptr_t)memory->object.handle;
    }
    if (operand->pointer && operand->access == ACCESS_WRITE)
        NOTIFY(writing_to_host, operand->pointer, operand->size);
    command_use(command, memory, offset, operand->size, operand->access, NO_ARGUMENT);
    if (memory)
        command->uses[command->use_count - 1].as_host = operand->as_host;
}

static Command *make_command(const Request *request, const Queue *queue, Clock *clock)
{
    Kernel *kernel = request->kernel ? object_find(OBJECT_KERNEL, request->kernel) : NULL;
    size_t operands = request->operands ? OPERANDS : 0, listed = request->buffers ? request->buffer_count : 0;
    Command *command =
        command_new(queue, kernel, operands + listed, request->waits, request->wait_list, request->fence, clock);
    for (size_t i = 0; i < operands; i++)
        use_operand(command, &request->operands[i]);
    for (size_t i = 0; i < listed; i++)
        use_operand(command, &(Operand){.object = request->buffers[i], .access = ACCESS_READ});
    return command;
}

static void check_command(const Command *command, const Clock *clock)
{
    const Kernel *kernel = command->kernel;
    for (int i = 0; kernel && i < kernel->layout->count; i++)
        if (kernel->layout->parameters[i].slot != NO_ARGUMENT)
            NOTIFY(launching_offset, kernel, i);
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++) {
        NOTIFY(using_memory, command, use, clock);
        use->memory->root->enqueuing++;
    }
}

static bool inspected(const Command *command)
{
    return command->kernel && (settings.guard || settings.trace);
}

cl_event *enqueue_begin(Enqueue *enqueue, const Request *request)
{
    clock_clear(&enqueue->clock);
    enqueue->request = request;
    enqueue->command = NULL;
    enqueue->stamp = (Stamp){0};
    enqueue->alone = false;
    enqueue->own_event = NULL;
    /* Waiting inside a callback, or behind a user event, could be waiting for ourselves. The turn is taken first, so
     * that no other thread can put such an event in the way once the clock has been read. */
    bool has_turn = settings.serial && !inside_callback();
    if (has_turn)
        pthread_mutex_lock(&turn);
    enqueue->queue = lock_queue(request->queue);
    if (enqueue->queue) {
        enqueue->command = make_command(request, enqueue->queue, &enqueue->clock);
        check_command(enqueue->command, &enqueue->clock);
        if (request->checking)
            request->checking(enqueue);
        enqueue->alone = has_turn && !clock_gated(&enqueue->clock);
        /* A blocking call is never submitted, yet what other threads enqueue meanwhile stands behind its gates. */
        enqueue->queue->all.gates |= enqueue->clock.gates;
    }
    shim_unlock();
    enqueue->inspection = (Inspection){.command = enqueue->command};
    if (has_turn && !enqueue->alone)
        pthread_mutex_unlock(&turn);
    if (!enqueue->alone)
        return request->event;
    watchdog_begin(enqueue->command, request->is_native);
    if (inspected(enqueue->command))
        inspect_before(&enqueue->inspection, request->queue, &enqueue->clock, request->waits, request->wait_list);
    return request->event ? request->event : &enqueue->own_event;
}

/* Returns the status that the command ended with. */
static cl_int wait_alone(Enqueue *enqueue)
{
    cl_event event = enqueue->request->event ? *enqueue->request->event : enqueue->own_event;
    if (!event)
        return CL_SUCCESS;
    if (inspected(enqueue->command))
        inspect_after(&enqueue->inspection, enqueue->request->queue, event);
    cl_int waited = driver.clWaitForEvents(1, &event), ended = CL_COMPLETE;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof ended, &ended, NULL);
    ended = ended < 0 ? ended : waited;
    if (enqueue->own_event)
        driver.clReleaseEvent(event);
    return ended;
}

static void note_launch(Enqueue *enqueue)
{
    Totals *totals = journal_totals();
    kernel_launched(enqueue->command->kernel);
    totals->launches++;
    if (!enqueue->command->kernel->layout->described && enqueue->command->use_count)
        journal_note_unchecked(enqueue->command->kernel->layout->name);
    if (!inspected(enqueue->command))
        return;
    totals->nanoseconds += enqueue->inspection.nanoseconds;
    totals->uninspected += !enqueue->alone || enqueue->inspection.partial;
    NOTIFY(launch_inspected, &enqueue->inspection);
    if (settings.trace)
        trace_launch(&enqueue->inspection);
}

static void note_pending(const Enqueue *enqueue, const Use *use)
{
    Memory *root = use->memory->root;
    Stamp stamp = enqueue->stamp;
    if (root->backing)
        NOTIFY(memory_used, use, stamp);
    if (!memory_is_svm(root) && (!settings.serial || enqueue->alone))
        return;
    if (stamp.lane == NO_LANE) {
        root->escaped = true;
    } else if (memory_is_svm(root) && use->access == ACCESS_UNMAP) {
        if (!stamp_precedes(root->last_unmap, &enqueue->clock))
            clock_add(&root->pending, root->last_unmap);
        root->last_unmap = stamp;
    } else {
        clock_add(&root->pending, stamp);
    }
}

static void note_event(const Enqueue *enqueue)
{
    Event *event = event_add(*enqueue->request->event, site_of(enqueue->command->call));
    event->clock = enqueue->clock;
    event->queue = object_hold(enqueue->queue);
    event->number = enqueue->stamp.number;
    event->layout = command_layout(enqueue->command);
}

static void accept_command(Enqueue *enqueue, cl_int ended)
{
    Command *command = enqueue->command;
    for (size_t i = 0; settings.trace && i < command->use_count; i++)
        command->uses[i].memory->root->traced.current &= !command->kernel && command->uses[i].access == ACCESS_READ;
    if (command->kernel)
        note_launch(enqueue);
    if (!enqueue->request->blocking) {
        command_submit(enqueue->queue, command, enqueue->request->fence, &enqueue->clock);
        enqueue->stamp = command->stamp;
    }
    for (size_t i = 0; i < command->use_count; i++)
        note_pending(enqueue, &command->uses[i]);
    if (enqueue->request->event)
        note_event(enqueue);
    if (enqueue->request->accepted)
        enqueue->request->accepted(enqueue);
    if (ended != CL_SUCCESS)
        queue_failed(enqueue->queue, ended);
    if (enqueue->request->blocking) {
        command_discard(command);
        commands_finished(&enqueue->clock);
    } else if (enqueue->alone && !enqueue->queue->out_of_order) {
        queue_retire(enqueue->queue, enqueue->stamp.number);
    }
}

static void refuse_command(const Enqueue *enqueue, cl_int status)
{
    if (status_tells_of_failure(status) && (status != CL_OUT_OF_RESOURCES || !enqueue->request->kernel))
        queue_failed(enqueue->queue, status);
    else
        innermost->cause = cause_of_command(status, enqueue->request, enqueue->command);
    command_discard(enqueue->command);
}

typedef struct {
    Queue *queue; /* held */
    uint64_t number;
} Probe;

static void CL_CALLBACK probe_ended(cl_event event, cl_int status, void *data)
{
    (void)event;
    Probe *probe = data;
    shim_lock();
    if (status == CL_COMPLETE)
        queue_retire(probe->queue, probe->number);
    object_drop(probe->queue);
    shim_unlock();
    free(probe);
}

static Probe *probe_if_due(Queue *queue)
{
    if (queue->since_probe < PROBE_INTERVAL || queue->in_flight < PROBE_INTERVAL)
        return NULL;
    Probe *probe = allocate(sizeof *probe);
    *probe = (Probe){object_hold(queue), order_latest()};
    queue->since_probe = 0;
    return probe;
}

static void send_probe(cl_command_queue queue, Probe *probe)
{
    cl_event marker;
    cl_int status = driver.clEnqueueMarkerWithWaitList(queue, 0, NULL, &marker);
    if (status == CL_SUCCESS) {
        status = driver.clSetEventCallback(marker, CL_COMPLETE, probe_ended, probe);
        driver.clReleaseEvent(marker);
    }
    if (status != CL_SUCCESS)
        probe_ended(NULL, status, probe);
}

cl_int enqueue_end(Enqueue *enqueue, cl_int status)
{
    if (!enqueue->queue)
        return status;
    cl_int ended = enqueue->alone && status == CL_SUCCESS ? wait_alone(enqueue) : CL_SUCCESS;
    shim_lock();
    if (enqueue->alone)
        watchdog_end();
    for (size_t i = 0; i < enqueue->command->use_count; i++)
        enqueue->command->uses[i].memory->root->enqueuing--;
    if (status == CL_SUCCESS)
        accept_command(enqueue, ended);
    else
        refuse_command(enqueue, status);
    Probe *probe = probe_if_due(enqueue->queue);
    shim_unlock();

    if (enqueue->alone) {
        inspection_free(&enqueue->inspection);
        pthread_mutex_unlock(&turn);
    } else if (settings.serial) {
        driver.clFlush(enqueue->request->queue); /* a later command, waited for at once, may depend on this one */
    }
    if (probe)
        send_probe(enqueue->request->queue, probe);
    return status;
}
