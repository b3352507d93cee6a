/* Creations of a sub-buffer that every driver refuses. */
#ifndef PROOFS_ORDERING_SLICE_FAULTS_H
#define PROOFS_ORDERING_SLICE_FAULTS_H

#include "facts/calls/chains.h"

/* What is wrong with a slice's flags, as a clause; NULL if nothing is. `parent` may have no node. */
const char *slice_flags_fault(struct project *project, struct moment slice, struct moment parent);

#endif
