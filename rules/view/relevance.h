/* Proofs that a call cannot be given a view, so that it needs no twin.
 *
 * A missed call is fatal, and handle flow sees only the active configuration. So these proofs rest on the call and
 * its own function alone. */
#ifndef RULES_VIEW_RELEVANCE_H
#define RULES_VIEW_RELEVANCE_H

#include "view/view.h"

/* A local variable, or the address of one, that holds nothing but what its function has from clCreateBuffer. */
bool is_whole_buffer(struct project *project, const struct node *argument);

/* The tokens of a call to clSetKernelArg show a scalar or local memory. */
bool spells_scalar_argument(const struct token *name);

#endif
