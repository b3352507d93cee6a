/* Proves that a group can take the direct form: each of its sub-buffers lives in a local variable, and is only given to
 * setters and to transfers that plainly stay inside it. Any doubt is an obstacle. */
#ifndef PROOFS_DIRECT_DIRECT_H
#define PROOFS_DIRECT_DIRECT_H

#include "facts/flow/groups.h"
#include "proofs/offsets/setter.h"

/* The handle as an argument of a setter or a command. */
struct operand {
    struct node *reference;
    struct node *call; /* the OpenCL call, or a wrapper's */

    struct setter setter;         /* has a binding if it is a kernel argument */
    const struct node *zero;      /* the 0 that an earlier run set as its offset, or NULL */
    const struct use *use;        /* otherwise */
    const struct node *offset;    /* the argument of `call` that holds the offset into the handle, or NULL */
    uint32_t unit;                /* bytes per step of that */
    const struct node *row_pitch; /* of a Rect copy within one buffer, which must be given its origin in rows */
};

/* One variable, with every sub-buffer that it holds. */
struct local_slice {
    struct symbol *handle;
    struct node *function;
    GPtrArray *sites, *creations, *operands;
    GPtrArray *resets, *releases; /* the references that make it null, and those given to a release */
    bool is_inspected;            /* it is tested, or given to a function that does more than use it */
    bool outlives_failure;        /* a setter or command may be reached after its creation has failed */

    /* If the parent can be named wherever the handle was, the variable goes with these statements (struct node).
     * Otherwise this is NULL: the variable stays, and holds a reference to the parent. */
    GPtrArray *needless;

    struct obstacle *obstacle;
};

/* NULL if the form is safe. An obstacle under any rule but "kept-form" stops the other forms too. */
struct obstacle *prove_direct(struct project *project, const struct group *group);

/* The variable that a creation of a proven group is put in. */
const struct local_slice *local_slice_of(struct project *project, const struct node *creation);

/* The origin in a region that is written as a compound literal; else NULL. */
const struct node *literal_origin(const struct node *creation);

/* Whether a creation's statement does nothing but put it in the handle. */
bool creation_is_alone(const struct node *creation);

#endif
