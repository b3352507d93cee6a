/* What the host may give each kernel parameter. */
#ifndef PROOFS_ALIGNMENT_OFFSETS_H
#define PROOFS_ALIGNMENT_OFFSETS_H

#include "proofs/alignment/access.h"

/* Makes a base for every __global parameter. */
void find_bases(struct project *project, struct alignment *alignment);

/* Whether a setter of the `_offset` half of a pair surely sets that, and not a neighbour's scalar. */
bool binding_sets_offset(const struct binding *binding);

/* Of what a parameter's NODE_VARIABLE points at; for a vector, of its element. */
uint32_t element_alignment(const struct node *declaration);

#endif
