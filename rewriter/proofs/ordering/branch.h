/* Which way a walk goes at a condition.
 *
 * Walks follow the paths on which OpenCL calls succeed. They keep to the conditions that held where they began, so a
 * map under `if (shared)` meets its unmap under a second `if (shared)`. Where a condition may be tied to the start in a
 * way that cannot be followed, such as through a flag, the path goes on but is in doubt. */
#ifndef PROOFS_ORDERING_BRANCH_H
#define PROOFS_ORDERING_BRANCH_H

#include "facts/places/location.h"

enum feasibility {
    PATH_IMPOSSIBLE,
    PATH_FAILING, /* only after an OpenCL call has failed */
    PATH_DOUBTFUL,
    PATH_POSSIBLE
};

/* The conditions (opaque) that a moment lies under, in its own function and its callers. NULL if one of them
 * cannot hold there, as when a caller passes the constant that rules the moment out. With `is_pending` they include
 * that the command there did not block. The caller frees the list. */
GPtrArray *guards_of(struct project *project, struct moment start, bool is_pending);

enum standing { STANDING_NONE, STANDING_OPEN, STANDING_FAILS, STANDING_HOLDS, STANDING_IDLE };

/* Whether a condition, without its ! && and ||, can have an outcome. The caller keeps `standing` for each
 * condition, and starts it at none. */
enum feasibility judge_branch(struct project *project, const GPtrArray *guards, struct moment condition, bool outcome,
                              enum standing *standing);
enum feasibility judge_switch(struct project *project, const GPtrArray *guards, struct moment statement);

#endif
