/* What the conditions around a node of a kernel say about alignment. */
#ifndef PROOFS_ALIGNMENT_GUARDS_H
#define PROOFS_ALIGNMENT_GUARDS_H

#include "model/project.h"

/* The n of an enclosing `x % n == 0`, where the node is that x and cannot have changed; else 1. */
uint32_t guarded_multiple(struct project *project, const struct node *node);

/* Whether a node depends on a test of the low bits of some address. Its author has then seen to its index. */
bool is_under_address_test(struct project *project, const struct node *node);

#endif
