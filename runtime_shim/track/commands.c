/* The life of a command, in order: made, given its uses, submitted, retired. Failures come last. */
#include "track/commands.h"

#include "checks/check.h"
#include "track/state.h"

#include <stdlib.h>

enum { SPARE_SIZE = 256, MOST_SPARES = 4096 };

static Queue *queues;
static bool can_overlap;

/* Commands are retired in bursts, which overflow the C library's fast path. Small ones are kept for reuse. */
static Command *spares;
static size_t spare_count;

/* Nobody can wait on a released queue, so nothing else would retire its commands. */
static void queue_released(Object *object)
{
    queue_retire((Queue *)object, UINT64_MAX);
}

static void queue_destroy(Object *object)
{
    Queue **link = &queues;
    while (&(*link)->object != object)
        link = &(*link)->next;
    *link = (*link)->next;
}

Queue *queue_add(cl_command_queue handle, cl_command_queue_properties properties, Site made)
{
    Queue *queue = object_add(OBJECT_QUEUE, handle, sizeof *queue, made);
    queue->object.released = queue_released;
    queue->object.destroy = queue_destroy;
    queue->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    queue->next = queues;
    can_overlap |= queues || queue->out_of_order;
    return queues = queue;
}

bool commands_can_overlap(void)
{
    return can_overlap;
}

static void event_destroy(Object *object)
{
    object_drop(((Event *)object)->queue);
}

Event *event_add(cl_event handle, Site made)
{
    Event *event = object_add(OBJECT_EVENT, handle, sizeof *event, made);
    event->object.destroy = event_destroy;
    return event;
}

void command_use(Command *command, Memory *memory, uint64_t offset, uint64_t size, Access access, int argument)
{
    if (!memory)
        return;
    Range range = memory->range;
    range.start += offset < range_size(range) ? offset : range_size(range);
    if (size && size < range_size(range))
        range.end = range.start + size;
    command->uses[command->use_count++] = (Use){object_hold(memory), range, access, argument, false};
}

static void take_arguments(Command *command, const Kernel *kernel)
{
    for (int i = 0; i < kernel->layout->count; i++) {
        Memory *memory = kernel->arguments[i].memory;
        command->values[i] = kernel->arguments[i].value;
        if (!memory)
            continue;
        bool read_only = kernel->layout->parameters[i].read_only || (memory->flags & CL_MEM_READ_ONLY);
        command_use(command, memory, kernel_offset(kernel, i), kernel_view_size(kernel, i),
                    read_only ? ACCESS_READ : ACCESS_MAY_WRITE, i);
    }
    for (size_t i = 0; i < kernel->indirect_count; i++)
        command_use(command, kernel->indirect[i], 0, 0, ACCESS_MAY_WRITE, NO_ARGUMENT);
}

/* An event that the shim did not see made, such as an extension's, may follow anything. */
static void take_waits(Command *command, cl_uint waits, const cl_event *wait_list, Clock *clock)
{
    for (cl_uint i = 0; i < waits; i++) {
        Event *event = object_find(OBJECT_EVENT, wait_list[i]);
        if (event) {
            command->waits[command->wait_count++] = object_hold(event);
            clock_join(clock, &event->clock);
        } else {
            clock_add_everything(clock);
        }
    }
}

static Command *allocate_command(size_t size)
{
    Command *command = spares;
    if (!command || size > SPARE_SIZE)
        return reallocate(NULL, size > SPARE_SIZE ? size : SPARE_SIZE);
    spares = command->next;
    spare_count--;
    return command;
}

static void free_command(Command *command)
{
    if (command->size > SPARE_SIZE || spare_count == MOST_SPARES) {
        free(command);
        return;
    }
    command->next = spares;
    spares = command;
    spare_count++;
}

Command *command_new(const Queue *queue, Kernel *kernel, size_t operands, cl_uint waits, const cl_event *wait_list,
                     Fence fence, Clock *clock)
{
    size_t values = kernel ? (size_t)kernel->layout->count : 0, uses = operands;
    for (size_t i = 0; i < values; i++)
        uses += kernel->arguments[i].memory != NULL;
    uses += kernel ? kernel->indirect_count : 0;
    waits = wait_list ? waits : 0;

    size_t size = sizeof(Command) + uses * sizeof(Use) + (values + waits) * sizeof(uint64_t);
    Command *command = allocate_command(size);
    *command = (Command){.size = size, .call = innermost->call, .kernel = object_hold(kernel)};
    command->values = (uint64_t *)&command->uses[uses];
    command->waits = (Event **)&command->values[values];
    if (kernel)
        take_arguments(command, kernel);
    take_waits(command, waits, wait_list, clock);
    bool follows_all = !queue->out_of_order || (fence != FENCE_NONE && !waits);
    clock_join(clock, follows_all ? &queue->all : &queue->barrier);
    return command;
}

void command_discard(Command *command)
{
    for (size_t i = 0; i < command->use_count; i++)
        object_drop(command->uses[i].memory);
    for (size_t i = 0; i < command->wait_count; i++)
        object_drop(command->waits[i]);
    object_drop(command->kernel);
    free_command(command);
}

static bool asked_about(const Command *command)
{
    for (const Use *use = command->uses; use < command->uses + command->use_count; use++)
        if (use->access < ACCESS_READ || memory_is_svm(use->memory))
            return true;
    return false;
}

void command_submit(Queue *queue, Command *command, Fence fence, Clock *clock)
{
    command->stamp = order_stamp(clock, asked_about(command));
    clock_join(&queue->all, clock);
    if (fence == FENCE_BARRIER)
        clock_join(&queue->barrier, clock);
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = command;
    queue->newest = command;
    queue->in_flight++;
    queue->since_probe++;
}

static void retire_oldest(Queue *queue)
{
    Command *command = queue->oldest;
    queue->oldest = command->next;
    if (!--queue->in_flight)
        queue->since_probe = 0;
    command_discard(command);
}

void queue_retire(Queue *queue, uint64_t number)
{
    while (queue->oldest && queue->oldest->stamp.number <= number)
        retire_oldest(queue);
}

void commands_finished(const Clock *clock)
{
    order_finish(clock);
    for (Queue *queue = queues; queue; queue = queue->next)
        while (queue->oldest && stamp_precedes(queue->oldest->stamp, NULL))
            retire_oldest(queue);
    NOTIFY(host_waited, clock);
}

static void blame(const Command *command, size_t suspects, cl_int status)
{
    Failure failure = {status, command->call, command_layout(command), command, suspects};
    NOTIFY(failed, &failure);
}

/* Transfers were checked when they were enqueued, so a launch is suspected before them. */
static bool blame_range(const Queue *queue, uint64_t from, uint64_t to, cl_int status)
{
    const Command *first = NULL;
    size_t suspects = 0;
    for (const Command *command = queue->oldest; command && command->stamp.number <= to; command = command->next) {
        if (command->stamp.number < from)
            continue;
        if (!first || (command->kernel && !first->kernel)) {
            first = command;
            suspects = 1;
        } else {
            suspects += !command->kernel == !first->kernel;
        }
    }
    if (first)
        blame(first, suspects, status);
    return first != NULL;
}

void queue_failed(const Queue *queue, cl_int status)
{
    blame_range(queue, 0, UINT64_MAX, status);
}

static const Command *first_waiting_for(const Event *event)
{
    const Command *first = NULL;
    for (const Queue *queue = queues; queue; queue = queue->next)
        for (const Command *command = queue->oldest; command; command = command->next)
            for (size_t i = 0; i < command->wait_count; i++)
                if (command->waits[i] == event && (!first || command->stamp.number < first->stamp.number))
                    first = command;
    return first;
}

void event_failed(const Event *event, cl_int status)
{
    const Queue *queue = event->queue;
    if (!queue) {
        const Command *first = first_waiting_for(event);
        if (first)
            blame(first, 1, status);
    } else if (!blame_range(queue, queue->out_of_order ? event->number : 0, event->number, status)) {
        Failure failure = {status, {event->object.made.call, event->object.made.frames[0]}, event->layout, NULL, 1};
        NOTIFY(failed, &failure);
    }
}
