/* The kernels that a source spells, from its tokens alone: in every #if branch, and in macro definitions. */
#ifndef KERNELS_SIGNATURES_H
#define KERNELS_SIGNATURES_H

#include "kernels/macros.h"

/* The macros through which a kernel that is shared with another compiler takes its offsets. */
#define SHARED_EITHER "CLM_EITHER"
#define SHARED_ALSO "CLM_ALSO"
#define SHARED_ONLY "CLM_OPENCL"
#define SHARED_MACROS SHARED_EITHER " " SHARED_ALSO " " SHARED_ONLY

struct signature {
    const struct token *keyword; /* `__kernel`, or a macro for it */
    const struct token *name;    /* NULL if it is pasted, made by a macro, or missing */
    const struct token *open;    /* of the parameter list; NULL if the text ends before it */
    const struct token *body;    /* the `{`; NULL in a prototype */
    struct span whole;
    bool is_complete;    /* it ends in a `;`, a closed body, or the end of a macro definition */
    bool is_in_argument; /* of some macro */
};

GPtrArray *find_signatures(const struct macros *macros, struct source *source); /* in the source's arena */

/* The token that names a parameter, given the span between its commas; NULL if it has no name. */
const struct token *parameter_name_token(struct span parameter);

/* The parameters' names without any offsets and `_raw`, as one interned text: equal for copies of a kernel, whether
 * they are migrated or not. */
const char *signature_shape(const struct signature *signature);

/* The first token from here on that is no part of an `__attribute__((...))`. */
const struct token *skip_attributes(const struct token *token);

bool is_scalar_name(const char *name);           /* of a type that has vectors */
bool is_type_keyword(const struct token *token); /* a built-in scalar or vector type of OpenCL C */
bool is_type_name(const char *name);

#endif
