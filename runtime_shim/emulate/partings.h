/* A sub-buffer's destructor callbacks, and its parent's, run once its commands have ended. No command uses a slice's
 * handle, so the emulation keeps a reference to it until they have. */
#ifndef SHIM_PARTINGS_H
#define SHIM_PARTINGS_H

#include "emulate/layer.h"

/* Keeps the handle until the event ends, and takes the event over. It does nothing if that is NULL. */
void parting_add(cl_mem handle, cl_event event);

/* Lets go of the handles whose events have ended, without waiting for the driver to call back. */
void partings_collect(void);

#endif
