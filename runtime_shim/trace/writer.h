/* Writes this process's trace, in the form that trace/format.h gives. Needs the shim's lock.
 * If the file cannot be written the process ends with status 2: half a trace would prove nothing. */
#ifndef SHIM_TRACE_WRITER_H
#define SHIM_TRACE_WRITER_H

#include "trace/snapshot.h"

/* A buffer was created with these contents. */
void trace_created(Memory *root, const void *contents);

/* Before a launch's parents are read: chooses between contents and digests, and marks those that need no read. */
void trace_plan(Inspection *inspection);
void trace_launch(const Inspection *inspection);

/* The root is gone. Does nothing if the trace never had it. */
void trace_forget(Memory *root);

/* In a forked child: leave the parent's file. */
void trace_leave(void);

#endif
