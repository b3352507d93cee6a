/* Which `cl::Buffer`s must become a `clm::View` for a group's sake, and whether that leaves the program as it is.
 *
 * A view must never enter a cl::Buffer, whose code would hand it to the driver. A View does not convert to one, so
 * most of what the search misses fails to compile, and the check of the result keeps the group. What would compile and
 * mean something else is looked for here. */
#ifndef PROOFS_VIEW_RETYPING_H
#define PROOFS_VIEW_RETYPING_H

#include "facts/flow/groups.h"

struct retyping {
    GPtrArray *types;          /* struct token: each `Buffer` or `Memory` to replace */
    GPtrArray *members;        /* struct token: the names of the bindings' functions that are then given a View */
    GPtrArray *nodes;          /* the expressions and declarations whose type changes */
    struct obstacle *obstacle; /* why the types must stay, or NULL */
};

const struct retyping *retyping_of(struct project *project, const struct group *group);

/* type_tests.c: a place that casts, overloads, specialises, only declares or tests the old type; or NULL. */
struct obstacle *find_type_test(struct project *project, const struct group *group, const struct retyping *retyping);

#endif
