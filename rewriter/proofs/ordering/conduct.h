/* What code may do that matters to a walk, by itself or through the functions that it calls. */
#ifndef PROOFS_ORDERING_CONDUCT_H
#define PROOFS_ORDERING_CONDUCT_H

#include "proofs/ordering/action.h"

enum conduct {
    CONDUCT_COMMANDS = 1,
    CONDUCT_ORDERS = 2, /* maps, unmaps, waits or holds commands back */
    CONDUCT_SETS = 4,   /* sets a kernel's arguments, or launches it */
    CONDUCT_ACCESSES = 8,
    CONDUCT_STORES = 16, /* assigns a handle or a mapped pointer that outlives it, or frees a queue's holder */
    CONDUCT_LOCKS = 32,
};

unsigned conduct_of(struct project *project, const struct node *code);

#endif
