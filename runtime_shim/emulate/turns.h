/* Two devices may not write one buffer at once, even in different bytes. What is written through a slice is written
 * to its whole root, so such a write takes turns with every other write to that root. */
#ifndef SHIM_TURNS_H
#define SHIM_TURNS_H

#include "emulate/job.h"

/* No turn can be taken behind a gate. The job is then refused, unless the devices share the host's memory. */
cl_int turns_check(const Job *job);

/* Adds the earlier writes to the job's wait list: for its touches that have a window, or for the others. */
void turns_follow(Job *job, bool by_windows);

/* Once `own_event` follows all of the job's writes. */
void turns_note(const Job *job);

void turns_clear(Sharing *sharing);

#endif
