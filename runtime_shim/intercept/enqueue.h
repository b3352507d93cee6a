/* The path that every command takes: enqueue_begin, the driver's call, enqueue_end.
 * Neither function may be called with the lock held. */
#ifndef SHIM_ENQUEUE_H
#define SHIM_ENQUEUE_H

#include "intercept/intercept.h"
#include "trace/snapshot.h"

enum { OPERANDS = 2 };

/* A memory object, or a pointer that may lie in SVM. A size of 0 means all the rest. */
typedef struct {
    cl_mem object;
    const void *pointer;
    Access access;
    size_t offset, size;
    bool as_host; /* the pointer is the host's side of a transfer */
} Operand;

typedef struct Enqueue Enqueue;

/* What the program asked for. */
typedef struct {
    cl_command_queue queue;
    cl_uint waits;
    const cl_event *wait_list;
    cl_event *event;
    bool blocking, is_native;
    Fence fence;
    cl_kernel kernel;
    size_t bytes, offsets[OPERANDS]; /* of a transfer of consecutive bytes */
    const Operand *operands;         /* optional */
    const cl_mem *buffers;           /* a list that the command reads */
    cl_uint buffer_count;

    /* Optional, and called with the lock held: before the driver's call, and once it has succeeded. */
    void (*checking)(const Enqueue *), (*accepted)(const Enqueue *);
    void *detail; /* for those two */
} Request;

struct Enqueue {
    const Request *request;
    Queue *queue;     /* NULL if the handle is no queue */
    Command *command; /* until enqueue_end */
    Clock clock;      /* what the command follows; after enqueue_end, itself too */
    Stamp stamp;      /* after enqueue_end */
    bool alone;       /* serial mode is keeping other commands out, and will wait for this one */
    cl_event own_event;
    Inspection inspection;
};

/* Runs the checks. Returns the event pointer to give to the driver in place of the request's. */
cl_event *enqueue_begin(Enqueue *enqueue, const Request *request);

/* Takes the driver's status, and returns it. */
cl_int enqueue_end(Enqueue *enqueue, cl_int status);

/* The last three parameters of most commands, as declared, as passed on, and as a Request's first fields. */
#define WAITING cl_uint waits, const cl_event *wait_list, cl_event *event
#define WAITED waits, wait_list, event
#define QUEUED .queue = queue, .waits = waits, .wait_list = wait_list, .event = event

#define USING(...) .operands = ((const Operand[OPERANDS]){__VA_ARGS__})

/* A command that needs nothing but its Request, whose other fields follow the arguments. */
#define INTERCEPT_ENQUEUE(name, parameters, arguments, ...)  \
    INTERCEPT(name, parameters, arguments)                   \
    {                                                        \
        Request request = {QUEUED, __VA_ARGS__};             \
        Enqueue enqueue;                                     \
        event = enqueue_begin(&enqueue, &request);           \
        return enqueue_end(&enqueue, driver.name arguments); \
    }

#endif
