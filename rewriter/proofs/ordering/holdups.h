/* Commands that cannot start until the host sets a user event. The search for open events follows failing calls and
 * empty loops too. */
#ifndef PROOFS_ORDERING_HOLDUPS_H
#define PROOFS_ORDERING_HOLDUPS_H

#include "proofs/ordering/action.h"
#include "proofs/ordering/command.h"

/* The creation of a user event that may be still to be set at a call or an access; or NULL. */
const struct node *open_event_at(struct project *project, struct moment command);

/* Whether a command has a wait list, or is behind one; or, with `or_its_queue`, anything else on its queue has. */
bool may_be_held_up(struct project *project, const struct command *own, bool or_its_queue);

/* Whether both hold, so that the program may choose when the command starts. */
bool may_start_late(struct project *project, const struct command *command);

/* The calls that are given a handle and have no row: rarer commands, and those of libraries. */
const GPtrArray *foreign_calls(struct project *project);

bool host_may_wait(struct project *project, struct moment at, const struct action *action);

#endif
