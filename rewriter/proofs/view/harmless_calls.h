/* Proofs that a call cannot be given a view, so that it needs no twin.
 *
 * A missed call is fatal, and handle flow sees only the active configuration. So these proofs rest on the call and
 * its own function alone. */
#ifndef PROOFS_VIEW_HARMLESS_CALLS_H
#define PROOFS_VIEW_HARMLESS_CALLS_H

#include "model/project.h"
#include "model/token.h"

/* A local variable, or the address of one, that holds nothing but what its function has from clCreateBuffer. */
bool is_whole_buffer(struct project *project, const struct node *argument);

/* The tokens of a call to clSetKernelArg give the size of a scalar type, in whichever branch, macro or template. */
bool spells_scalar_argument(const struct token *name);

/* A setter's value is a variable that is declared as a scalar, whatever the arguments of the template around it. */
bool is_declared_scalar(const struct node *argument);

#endif
