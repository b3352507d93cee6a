/* Kernel code that no syntax tree shows: #if branches that no parse takes, and statements that errors deleted.
 * A pointer that such code may use is assumed to be cast to the widest type that the code could name. */
#ifndef PROOFS_ALIGNMENT_UNSEEN_H
#define PROOFS_ALIGNMENT_UNSEEN_H

#include "proofs/alignment/pointers.h"
#include "proofs/alignment/spellings.h"

/* Adds a fixed access for each such use in a unit to `accesses`, and has it watched. */
void find_unseen_uses(struct spellings *spellings, const struct unit *unit, struct pointers *pointers,
                      GPtrArray *accesses);

#endif
