/* Address spaces that a build option chooses. */
#ifndef PROOFS_ALIGNMENT_SPACES_H
#define PROOFS_ALIGNMENT_SPACES_H

#include "model/kernel.h"
#include "model/project.h"

/* The macro that makes a NODE_VARIABLE point into __global, if a build that no parse shows may define it otherwise. */
const char *open_space_macro(struct project *project, const struct node *pointer);

/* Whether such a build may make a parameter __constant. */
bool may_become_constant(struct project *project, const struct kernel_parameter *parameter);

#endif
