/* Gates: user events that are not yet set. The emulation adds no wait that could stand behind one, since the host
 * may set it only after the command that waits has ended. They are counted for the whole process. */
#ifndef SHIM_GATES_H
#define SHIM_GATES_H

#include "emulate/layer.h"

/* Before the program has the event, and after the driver has set it. */
void gate_add(void);
void gate_remove(void);
bool gates_exist(void);

/* Keeps a reference to the event of one of the emulation's own commands for as long as a gate may cancel it.
 * PoCL 3.1 crashes on cancelling a command whose event nobody holds. */
void gates_keep(cl_event event);

#endif
