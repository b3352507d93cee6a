/* What may change the meaning of a host expression. */
#ifndef DIRECT_WRITES_H
#define DIRECT_WRITES_H

#include "proofs/offsets/pairing.h"
#include "rule.h"

/* A set of the nodes that may do so, in any function, and of the calls that lead to them. */
GHashTable *writes_to(struct pass *pass, const struct node *expression);

#endif
