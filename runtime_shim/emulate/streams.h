/* Queues, how far each is known to have run, and the claims that their commands have on memory. */
#ifndef SHIM_STREAMS_H
#define SHIM_STREAMS_H

#include "emulate/device_set.h"

/* Commands are numbered from 1, for each queue. */
typedef struct Stream {
    Object object;
    DeviceSet *devices; /* until the queue is released */
    cl_device_id device;
    bool in_order;
    bool is_aside;        /* the emulation's own, which has nothing but write-backs */
    struct Stream *aside; /* made when it is first needed */
    uint64_t enqueued, finished;
    uint64_t late, fenced; /* the last late write-back, and the last that `fence` follows */
    cl_event fence;        /* an event that no user event stands before */
    cl_event ending;       /* a marker after all the commands of a released queue */
    struct Stream *next;   /* of those that are not released */
} Stream;

/* Commands of one queue that may not have ended, and the hull of the bytes that they touch. */
typedef struct Claim {
    struct Claim *next;
    Stream *stream; /* held */
    Range range;
    uint64_t number;
} Claim;

/* NULL if the handle is no queue. */
Stream *stream_add(cl_command_queue queue);
Stream *streams_first(void);

static inline Stream *stream_of(cl_command_queue queue)
{
    return table_find(&records, OBJECT_QUEUE, queue);
}

/* Around a call that may write to memory which is not sliced, from before that is looked up. Another thread may
 * slice it meanwhile, and must then defer nothing until no such call is left. None needs the lock. */
void passing_write_begin(cl_command_queue queue, bool blocking);
void passing_write_end(void);
bool passing_writes_exist(void);

/* Around a wait for all of a queue's commands so far. The first holds the record and the second drops it. */
uint64_t stream_begin_wait(Stream *stream);
void stream_end_wait(Stream *stream, uint64_t number, bool succeeded);

/* Whether the program has another queue in the same context. */
bool stream_has_company(const Stream *stream);

/* A queue on which a write-back need not wait for this one's later commands. NULL if the driver gives none. */
Stream *stream_aside(Stream *stream);

/* Each makes sure that `fence` follows every late write-back. The second takes over the event of the latest. */
cl_int stream_fence(Stream *stream);
void stream_set_fence(Stream *stream, cl_event fence);

/* An event, for the caller to release, that follows all of the queue's commands so far; or NULL. */
cl_event stream_marker(const Stream *stream);

/* Adds the stream's latest command to the list. */
void claims_add(Claim **list, Stream *stream, Range range);

/* Takes out those that have ended, and returns the first that is left. */
Claim *claims_current(Claim **list);
void claims_clear(Claim **list);

#endif
