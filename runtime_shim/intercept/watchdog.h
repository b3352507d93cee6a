/* Serial mode waits for each command, so it would wait for ever for one that waits for the host or for a later
 * command. A thread watches for that, reports it, and ends the process. */
#ifndef SHIM_WATCHDOG_H
#define SHIM_WATCHDOG_H

#include "track/commands.h"

/* Without --timeout, only a kernel that could be waiting for the host or for a later command is watched.
 * It takes the lock. */
void watchdog_begin(const Command *command, bool is_native);

/* These need the lock. The second is for a forked child, which has no such thread. */
void watchdog_end(void);
void watchdog_leave(void);

#endif
