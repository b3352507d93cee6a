/* Stages: aligned buffers that stand in for bytes of a root. Each belongs to one root and one queue, whose order
 * makes it safe to use again. A root keeps a bounded number of them. */
#ifndef SHIM_STAGES_H
#define SHIM_STAGES_H

#include "emulate/areas.h"

typedef enum {
    STAGE_SPARE,   /* its contents mean nothing */
    STAGE_CURRENT, /* it has the same bytes as `range` of the root */
    STAGE_AHEAD,   /* it has writes that the root lacks; no other stage that overlaps it is more than spare */
} StageState;

typedef struct Stage {
    struct Stage *next;
    Stream *stream;
    cl_mem buffer;
    size_t capacity;
    StageState state;
    Range range;
    Site made;         /* of the slice that its copies are charged to */
    bool taken;        /* by the job at hand */
    cl_event last_use; /* where its queue's order does not cover it */
    cl_event written;  /* the launch that put it ahead, if that has an event */
    cl_mem part;       /* its one sub-buffer: NVIDIA's driver crashes on several that overlap */
    Range part_range;
} Stage;

/* Each takes a stage for the job at hand. The first gives NULL unless the queue has one with those very bytes.
 * The second gives a spare one, which must not be written before `last_use`, if it has that.
 * `part` is empty, or the bytes of the stage that the job will ask stage_part for. */
Stage *stage_take_holding(Sharing *sharing, const Stream *stream, Range range, Range part);
Stage *stage_take_spare(Sharing *sharing, Stream *stream, size_t size, Range part, cl_int *status);
cl_mem stage_part(Stage *stage, Range part, cl_int *status);

/* After a job: gives up the least recently used that are too many, and leaves none taken. */
void stages_trim(Sharing *sharing);

/* Each enqueues the late write-back of a stage that is ahead, and leaves others alone. The first uses the stage's own
 * queue. The second is for another queue's command, which must not wait for what came after the launch. */
cl_int stage_write_back(Sharing *sharing, Stage *stage);
cl_int stage_write_back_aside(Sharing *sharing, Stage *stage);

/* Sets one of a stage's events, and retains it. It may be NULL. */
void stage_keep_event(cl_event *field, cl_event event);

/* Frees the stage at a link of the list, whatever it holds. */
void stage_remove(Stage **link);

/* Tells the listener of one pass over the stage's range. */
void stage_charge(const Stage *stage);

#endif
