/* Whether a command touches a buffer or an SVM allocation. A launch touches what its kernel was last given. */
#ifndef PROOFS_ORDERING_USAGE_H
#define PROOFS_ORDERING_USAGE_H

#include "proofs/ordering/command.h"

enum write_risk { WRITES_NOT, WRITES_MAYBE, WRITES_SURELY };

struct usage {
    enum relation relation; /* of the closest thing that it touches */
    enum write_risk writing;
};

/* `has_moved` is as for `relate`. An unmap, a barrier and the like touch nothing. */
struct usage usage_of(struct project *project, const struct command *command, const struct object *memory,
                      bool has_moved);

/* Whether the command names that memory, where facts/flow alone would not tell it from other memory. */
bool command_names(struct project *project, const struct command *command, const struct object *memory);

/* The one in-order queue that all commands on some memory go to; NULL if there is none. */
const struct object *queue_of_memory(struct project *project, const struct unit *unit, const struct object *memory);

#endif
