/* The part of the insertion test that concerns deadlock.
 *
 * A command that is held behind a user event cannot complete before the program sets that event. If the host waits for
 * the command, or for anything that is put behind it, and the event is set only afterwards, it waits for ever. So it
 * does for a kernel that waits for the host's next write to SVM, or for its next launch. */
#ifndef PROOFS_INSERTION_USER_EVENTS_H
#define PROOFS_INSERTION_USER_EVENTS_H

#include "proofs/insertion/insertion.h"

struct answer wait_ends(struct project *project, const struct insertion *insertion);

/* Whether it is safe to hold one command behind another, in whatever way. It is not if the host waits for the later
 * one, and only then sets an event that the earlier one waits for. */
struct answer order_can_be_kept(struct project *project, struct moment earlier, struct moment later);

#endif
