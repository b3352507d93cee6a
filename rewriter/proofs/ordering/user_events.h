/* Whether a new wait could deadlock.
 *
 * A command that is held behind a user event cannot complete before the program sets that event. If the host waits for
 * the command, or for anything that is put behind it, and would only set the event afterwards, it waits for ever. */
#ifndef PROOFS_ORDERING_USER_EVENTS_H
#define PROOFS_ORDERING_USER_EVENTS_H

#include "facts/calls/chains.h"

bool has_user_events(struct project *project, const struct unit *unit); /* in a program that the unit is part of */

/* Whether a user event may hold back a command; or, with `or_its_queue`, anything else on its queue. */
bool may_be_held_up(struct project *project, struct moment command, bool or_its_queue);

/* Whether a user event may be set after a moment: at all, or only after the host has waited for something. */
bool signal_may_follow(struct project *project, struct moment at);
bool signal_may_follow_wait(struct project *project, struct moment at);

/* Whether the host may wait for this very command, and set a user event only afterwards. */
bool signal_may_follow_completion(struct project *project, struct moment command);

#endif
