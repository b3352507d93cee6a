/* Which setters of a buffer are accompanied by a setter of its offset, in code that has offsets already. */
#ifndef PROOFS_OFFSETS_PAIRING_H
#define PROOFS_OFFSETS_PAIRING_H

#include "facts/calls/calls.h"
#include "facts/flow/sites.h"

struct pairing;
struct pairing *pairing_new(struct project *project);

/* Whether a node is a launch, or a call that may lead to one. */
bool pairing_launches(const struct pairing *pairing, const struct node *node);

/* Whether a node sets a kernel argument, or is a call that may lead to that. */
bool pairing_sets(const struct pairing *pairing, const struct node *node);

/* A binding's call as its launch sees it: the call of the outermost function around it that launches nothing. */
struct node *pairing_place(const struct pairing *pairing, const struct binding *binding);

/* Whether the program itself sets the offset that goes with a binding: before or after it, once for a loop, or in a
 * function of its own. False if none of the binding's parameters has an offset yet. */
bool pairing_sets_offset(const struct pairing *pairing, const struct binding *binding);

/* The one setter of the offset, if it belongs to this binding and serves no other; else NULL. */
const struct binding *pairing_own_offset(const struct pairing *pairing, const struct binding *binding);

#endif
