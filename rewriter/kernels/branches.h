/* The #if branches of a source, from its tokens. */
#ifndef KERNELS_BRANCHES_H
#define KERNELS_BRANCHES_H

#include "model/token.h"

struct branch {
    const struct token *directive; /* the `#` of its #if, #elif or #else */
    struct span code;              /* up to the directive that ends it */
    struct branch *earlier;        /* the branch before it in the same conditional, or NULL */
    struct branch *parent;
};

GPtrArray *source_branches(struct source *source); /* struct branch, in order; in the source's arena */

/* The innermost of them that holds a span, or NULL. */
const struct branch *branch_around(const GPtrArray *branches, struct span span);

/* Whether no OpenCL compiler takes it: it is under `#if 0`, begins with #error, or is meant for CUDA, HIP, Metal or
 * C++. Accepts NULL. */
bool branch_is_never_taken(const struct branch *branch);

/* Whether a macro's name says that it is defined for another language's compiler only. */
bool is_foreign_macro(const char *name);

#endif
