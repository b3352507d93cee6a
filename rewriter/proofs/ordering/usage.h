/* Whether a command touches a buffer or an SVM allocation. A launch touches what its kernel was last given. */
#ifndef PROOFS_ORDERING_USAGE_H
#define PROOFS_ORDERING_USAGE_H

#include "proofs/ordering/command.h"

enum writing { WRITES_NOT, WRITES_MAYBE, WRITES_SURELY };

struct usage {
    enum relation relation; /* of the closest thing that it touches */
    enum writing writing;
};

/* `has_moved` is as for `relate`. An unmap, a barrier and the like touch nothing. */
struct usage usage_of(struct project *project, const struct command *command, const struct object *memory,
                      bool has_moved);

#endif
