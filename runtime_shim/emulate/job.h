/* The path of every command that touches memory:
 *
 *     if (job_begin(&job))
 *         job.status = below.clEnqueueSomething(queue, touch.handle, touch.offset, ..., SENT(job));
 *     return job_end(&job);
 *
 * A command that touches no sliced root goes through as it came. For any other, job_begin checks what the
 * driver cannot, brings the bytes to where the command will look for them, and changes the touches, the wait
 * list and the event to suit. It keeps the lock until job_end. Call neither with the lock held, but for a launch,
 * which never blocks. */
#ifndef SHIM_JOB_H
#define SHIM_JOB_H

#include "emulate/areas.h"

/* SAYS_CONST spares a warning, and never a copy. */
enum { READS = 1, WRITES = 2, BY_HOST = 4, SAYS_CONST = 8 };

typedef enum {
    REACH_BYTES,  /* `size` bytes at `offset` */
    REACH_OBJECT, /* all of it, by a command that takes no offset: a slice needs a stage */
    REACH_PARENT, /* all of it, by a command for which the parent will do */
} Reach;

typedef struct {
    cl_mem handle;
    unsigned use;
    Reach reach;
    size_t offset;
    size_t size;  /* SIZE_MAX if the call is invalid; whether it may be 0 is for the driver to say */
    size_t grain; /* optional: what the offset must be a multiple of */
    Area *area;   /* optional: it is found from the handle */

    /* job_begin sets these. */
    bool moved; /* `handle` and `offset` are no longer the program's */
    Range range;
    struct Window *window;
} Touch;

/* A wait list. It borrows the program's until something is added. */
typedef struct {
    const cl_event *events;
    cl_uint count;
    bool is_copy;
} WaitList;

typedef struct {
    cl_command_queue queue;
    WaitList waits;
    cl_event *event;
    cl_bool blocking;
    Touch *touches;
    size_t touch_count;
    bool is_copy;     /* from the first touch to the second */
    bool keeps_apart; /* if they lie in one root, the first gets a stage */
    cl_int status;

    /* Private. */
    bool active, must_wait, stream_is_adopted;
    Stream *stream;
    cl_event *given_event, own_event;
    struct Window *windows;
    size_t window_count;
} Job;

bool job_begin(Job *job);
cl_int job_end(Job *job);

#define FOR_EACH_TOUCH(touch, job) \
    for (Touch *touch = (job)->touches; touch && touch < (job)->touches + (job)->touch_count; touch++)

bool wait_list_has(const WaitList *list, cl_event event);
void wait_list_add(WaitList *list, cl_event event);

/* The last three parameters of a command: as declared, as a Job's first fields, and as given to the driver. */
#define ORDERING cl_uint waits, const cl_event *wait_list, cl_event *event
#define ORDERED .queue = queue, .waits = {wait_list, waits, false}, .event = event
#define SENT(job) (job).waits.count, (job).waits.events, (job).event

#endif
