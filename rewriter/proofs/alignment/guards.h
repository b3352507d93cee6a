/* What the conditions around a node of a kernel say about alignment. */
#ifndef PROOFS_ALIGNMENT_GUARDS_H
#define PROOFS_ALIGNMENT_GUARDS_H

#include "model/project.h"

/* The n of an enclosing `x % n == 0`, where the node is that x and cannot have changed; else 1.
 * For a pointer, x is its address as an integer, or one that it lies a multiple of n beyond. */
uint32_t guarded_multiple(struct project *project, const struct node *node);

#endif
