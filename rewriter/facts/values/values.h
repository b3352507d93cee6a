/* A variable's value at one place. For the OpenCL objects that an expression may be, see facts/flow. */
#ifndef FACTS_VALUES_VALUES_H
#define FACTS_VALUES_VALUES_H

#include "facts/flow/flow.h"
#include "facts/writes/writes.h"

/* What a local or a parameter may last have been given, on the paths that lead to one mention of it. */
struct reaching {
    GPtrArray *writes;      /* struct write. One to a part of it, or by a call, is listed like any other. */
    bool has_start;         /* some path passes none of them: its initialiser, or its argument, may still hold */
    struct answer is_known; /* unknown for any other variable, or one that may be written out of sight */
};

const struct reaching *value_reaching(struct project *project, const struct node *name);

/* The one expression that a local was last given; NULL if there may be several, or it was changed since. */
struct node *value_given(struct project *project, const struct node *name);

/* Follows a parameter or local that is never written back to the expression that it was given, out through the frame's
 * callers. Gives the node itself, without parentheses and casts, if it leads no further. */
struct occurrence value_origin(struct project *project, const struct frame *frame, const struct node *node);

/* Whether an integer has one value in every build, and which: constants, traced variables, and counters that are
 * stepped in straight code. A NULL frame means all of the node's. It is never no. */
struct answer value_constant(struct project *project, const struct frame *frame, const struct node *node,
                             int64_t *value);

#endif
