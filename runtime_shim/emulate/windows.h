/* The windows of a job: the stretches of roots that its command gets as stages.
 *
 * Touches that overlap share a window where their origins allow it, and then alias as sub-buffers would.
 * A deferred window leaves its bytes in the stage (deferral.h). Any other that is written has a second stage
 * with the bytes as they were, and only those that changed are merged into the root. So it undoes no write of
 * another argument, or of another queue. */
#ifndef SHIM_WINDOWS_H
#define SHIM_WINDOWS_H

#include "emulate/job.h"

/* Brings every touch's bytes up to date, and gives a stage to those that need one. */
cl_int windows_open(Job *job);

/* Whether the two below need the command's event in `own_event`. */
bool windows_need_event(const Job *job);

/* Once the driver has accepted the command. `last` gets the event of the last merge, if there is one. */
cl_int windows_merge(Job *job, cl_event *last);

/* Always last, whatever failed. */
void windows_close(Job *job);

#endif
