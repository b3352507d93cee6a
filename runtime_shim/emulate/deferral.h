/* When a stage may keep its bytes after its launch, so that the next launch needs no copy.
 *
 * The launch's event then ends before the parent has the writes. Nobody can tell, as long as every way to the
 * bytes is a command that the emulation sees: it enqueues the write-back first, and makes a command on another
 * queue wait for it. That wait must never stand behind a gate (gates.h). So
 * everything is written back before a gate is made, and nothing is deferred while there is one. */
#ifndef SHIM_DEFERRAL_H
#define SHIM_DEFERRAL_H

#include "emulate/areas.h"
#include "emulate/gates.h"

/* Whether a launch on this queue may leave these bytes in a stage, and use what an earlier one left. */
bool deferral_allowed(Sharing *sharing, const Stream *stream, Range range);

/* Writes everything back and defers no more: there may be commands that the emulation does not see. */
void deferral_stop(void);

/* The queue is about to be released: its stages are written back and freed. */
void deferral_end_stream(Stream *stream);

/* Writes everything back, with fences behind it. It comes before each new gate. */
void deferral_settle(void);

#endif
