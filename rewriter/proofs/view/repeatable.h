/* Whether an argument may be written twice in one call. */
#ifndef PROOFS_VIEW_REPEATABLE_H
#define PROOFS_VIEW_REPEATABLE_H

#include "model/project.h"

/* It has no effects, and calls only accessors. */
bool is_repeatable(struct project *project, const struct node *expression);

#endif
