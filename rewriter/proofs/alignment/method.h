/* Chooses how an unproven access is rewritten: the plainest method that suits every instance of its text. */
#ifndef PROOFS_ALIGNMENT_METHOD_H
#define PROOFS_ALIGNMENT_METHOD_H

#include "proofs/alignment/access.h"
#include "proofs/alignment/spellings.h"

struct chooser {
    struct spellings *spellings;
    GHashTable *accesses; /* by lvalue node, or by a call's argument */
};

/* Gives the rewrite to every access that it serves. If there is none, sets the access's obstacle and returns NULL. */
struct rewrite *choose_rewrite(const struct chooser *chooser, struct access *access);

bool access_falls_short(const struct access *access);

#endif
