/* Copies of the parents that a launch uses, from before and after it: what --guard and traces look at.
 * The functions here query the driver, and the caller keeps other commands from running meanwhile. */
#ifndef SHIM_SNAPSHOT_H
#define SHIM_SNAPSHOT_H

#include "track/commands.h"

typedef struct {
    Memory *root;
    unsigned char *before, *after; /* NULL if it could not be read */
    bool known;                    /* the trace has it as it was before, so `before` is NULL */
} Snapshot;

typedef struct {
    const Command *command;
    Snapshot *snapshots;
    size_t count;
    bool partial;   /* some parent that was wanted could not be read */
    bool by_digest; /* the trace gets no contents of this launch */
    uint64_t nanoseconds;
} Inspection;

/* Reads the parents once the launch's wait list has ended. `clock` is what the launch follows. */
void inspect_before(Inspection *inspection, cl_command_queue queue, const Clock *clock, cl_uint waits,
                    const cl_event *wait_list);

/* Reads them again, once the launch has ended. */
void inspect_after(Inspection *inspection, cl_command_queue queue, cl_event launch);
void inspection_free(Inspection *inspection);

/* Fills new memory with settings.fill, so that what is never written is the same in every run. */
void fill_buffer(cl_context context, cl_mem buffer, size_t size);
void fill_image(cl_context context, cl_mem image, const size_t *pixels, size_t size);
void fill_svm(cl_context context, void *pointer, size_t size);

#endif
