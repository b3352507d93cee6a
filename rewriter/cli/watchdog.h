/* Ends a run whose analyses take more time or memory than any project should, before the system does that without a
 * word. Each question has a budget of its own; this is for their sum. */
#ifndef CLI_WATCHDOG_H
#define CLI_WATCHDOG_H

#include "model/settings.h"

/* Until it is stopped, the process may exit at any moment, with status 2 and a message. Stop it before any write. */
struct watchdog *watchdog_start(struct arena *arena, const struct settings *settings);
void watchdog_stop(struct watchdog *watchdog);

#endif
