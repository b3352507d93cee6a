/* Finds the accesses of every parse, and the bases that reach each. */
#ifndef PROOFS_ALIGNMENT_COLLECT_H
#define PROOFS_ALIGNMENT_COLLECT_H

#include "proofs/alignment/method.h"

/* Fills the alignment's accesses and the chooser's table. Adds the bases that are no __global parameters. */
void collect_accesses(struct alignment *alignment, const struct chooser *chooser);

#endif
