/* Whether a host's constant has the same value in every build.
 *
 * A parse folds `TILE * 4` with the TILE of the active #if branch. If an inactive branch defines TILE too, the folded
 * value proves nothing about the program that is built with that branch. */
#ifndef PROOFS_ALIGNMENT_CONSTANTS_H
#define PROOFS_ALIGNMENT_CONSTANTS_H

#include "model/project.h"

/* Whether a node has a value that no inactive branch could change. Accepts NULL. */
bool constant_is_settled(struct project *project, const struct node *node);

#endif
