/* Queues, events, and the commands in flight between them.
 *
 * A command is made before the driver is called, so that checks can see it even if the call crashes,
 * and is submitted or discarded afterwards. It holds the records of its kernel, memory and wait list
 * until it is retired: when the host has waited for it, or when the driver says that it has ended. */
#ifndef SHIM_COMMANDS_H
#define SHIM_COMMANDS_H

#include "track/kernel.h"

typedef enum {
    ACCESS_UNMAP,
    ACCESS_MAP_READ,
    ACCESS_MAP_WRITE,
    ACCESS_READ,
    ACCESS_MAY_WRITE, /* a kernel's pointer that is not const */
    ACCESS_WRITE,
} Access;

typedef struct {
    Memory *memory;
    Range range; /* the slice; it runs to the object's end where only its start is known */
    Access access;
    int argument; /* or NO_ARGUMENT */
    bool as_host; /* SVM that a transfer takes for host memory */
} Use;

typedef struct Queue Queue;

typedef struct {
    Object object;
    Clock clock;   /* its command and all that the command follows */
    uint64_t gate; /* of a user event that is not yet set */
    Queue *queue;  /* held; NULL for a user event */
    uint64_t number;
    const Layout *layout; /* of a launch */
} Event;

typedef struct Command {
    struct Command *next;
    Call call;
    Stamp stamp;
    Kernel *kernel; /* NULL but for a launch */
    size_t size, use_count, wait_count;
    uint64_t *values; /* of the kernel's arguments, as they were at the launch */
    Event **waits;
    Use uses[];
} Command;

struct Queue {
    Object object;
    bool out_of_order;
    Clock all;     /* every command so far */
    Clock barrier; /* out of order: what every later command follows */
    Command *oldest, *newest;
    size_t in_flight, since_probe;
    Queue *next;
};

typedef enum { FENCE_NONE, FENCE_MARKER, FENCE_BARRIER } Fence;

/* A queue stopped, or an event ended, with a negative status. */
typedef struct {
    cl_int status;
    Call call;
    const Layout *layout;
    const Command *command; /* NULL if it has been retired */
    size_t suspects;        /* more than 1: the command is only the first that can have failed */
} Failure;

Queue *queue_add(cl_command_queue handle, cl_command_queue_properties properties, Site made);
Event *event_add(cl_event handle, Site made);

/* Makes the command of the call being handled, with room for `operands` uses besides the kernel's,
 * and adds what it follows to `clock`. */
Command *command_new(const Queue *queue, Kernel *kernel, size_t operands, cl_uint waits, const cl_event *wait_list,
                     Fence fence, Clock *clock);

/* `offset` counts from the object's start, and a `size` of 0 means all the rest. Ignores NULL memory. */
void command_use(Command *command, Memory *memory, uint64_t offset, uint64_t size, Access access, int argument);

/* The queue takes the command over, and `clock` gains its stamp. */
void command_submit(Queue *queue, Command *command, Fence fence, Clock *clock);
void command_discard(Command *command);

/* Whether the program has had more than one queue, or one that is out of order. */
bool commands_can_overlap(void);

/* Retires the queue's commands up to a stamp's number. That orders nothing. */
void queue_retire(Queue *queue, uint64_t number);

/* The host now knows that everything in the clock has ended. */
void commands_finished(const Clock *clock);

/* Each tells the checks of the first command that can have caused the status. */
void queue_failed(const Queue *queue, cl_int status);
void event_failed(const Event *event, cl_int status);

/* These are how drivers say that an earlier command failed, rather than that the call was wrong. */
static inline bool status_tells_of_failure(cl_int status)
{
    enum { FIRST_VENDOR_ERROR = -9000 };
    return status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || status == CL_INVALID_COMMAND_QUEUE ||
           status <= FIRST_VENDOR_ERROR || status == CL_OUT_OF_RESOURCES;
}

static inline const Layout *command_layout(const Command *command)
{
    return command->kernel ? command->kernel->layout : NULL;
}

#endif
