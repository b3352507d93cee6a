/* Finds the parts of an access in its text. Tokens are used, since the operands of a node in a macro's body may be
 * spelled elsewhere. Each function fills spans of the rewrite, and says whether the text has the expected form. */
#ifndef PROOFS_ALIGNMENT_STRETCH_H
#define PROOFS_ALIGNMENT_STRETCH_H

#include "proofs/alignment/access.h"

void stretch_lvalue(struct rewrite *rewrite, const struct node *spelled); /* lvalue, target and selection */
bool stretch_address(struct rewrite *rewrite);                            /* pointer and index */
bool stretch_swizzles(struct rewrite *rewrite);                           /* selection */
bool stretch_arrow(struct rewrite *rewrite);                              /* pointer, for the one lane of `p->x` */
bool stretch_operation(struct rewrite *rewrite);                          /* operator_token and value */

/* Whether the callee's token is followed by all the arguments, each written out. */
bool stretch_shows_arguments(const struct node *call);

/* Whether text may be replaced without loss: it holds no comment or directive, and the host supplies none of it. */
bool stretch_is_plain(struct span span);

#endif
