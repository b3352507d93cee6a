/* Sub-buffers at origins that a device does not align to: slices. The emulation lies between the rest of the
 * shim and the driver, with records and a lock of its own, and knows nothing of the checks.
 *
 * A slice's handle is a real sub-buffer of the parent's first byte. So the driver judges its flags, counts its
 * references and keeps its parent alive, but no command ever uses it. A transfer goes to the parent's bytes.
 * A kernel gets a stage: an aligned buffer that holds a copy of them. Read job.h next. */
#ifndef SHIM_EMULATE_H
#define SHIM_EMULATE_H

#include "driver.h"
#include "track/site.h"

/* What the emulation tells of its work. They are called with its lock held, and must not call OpenCL. */
typedef struct {
    /* Optional, both or neither. `made` is where the slice was created. */
    void (*sliced)(const Site *made, const cl_buffer_region *region);
    void (*copied)(const Site *made, size_t bytes);

    /* The current call fails for this reason or, if it is not `refused`, may give what the specification leaves
     * undefined. */
    void (*fell_short)(bool refused, const char *reason);
} EmulationListener;

/* Puts the emulation's own functions into the table, in front of those that were there. Call it once. */
void emulation_start(Driver *table, const EmulationListener *listener);

#endif
