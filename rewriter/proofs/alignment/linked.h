/* Calls from one kernel text into another, which a host links with clLinkProgram or joins to it. */
#ifndef PROOFS_ALIGNMENT_LINKED_H
#define PROOFS_ALIGNMENT_LINKED_H

#include "proofs/alignment/spellings.h"

/* Every NODE_FUNCTION that a call to a prototype may run; NULL unless all are parsed, and pointers get in and out
 * through their parameters alone. */
const GPtrArray *linked_bodies(const struct spellings *spellings, const struct node *call);

/* Whether an argument of this type may lead to pointers other than itself, as in a record. */
bool may_bring_pointer(const struct type *type);

/* The units, in lists of those that such calls join. */
GPtrArray *linked_units(const struct spellings *spellings);

#endif
