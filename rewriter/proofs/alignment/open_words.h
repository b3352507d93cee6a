/* For varying.c: what another build may do to each word that names a type in one parse. */
#ifndef PROOFS_ALIGNMENT_OPEN_WORDS_H
#define PROOFS_ALIGNMENT_OPEN_WORDS_H

#include "proofs/alignment/varying.h"

/* Beside the variations. */
enum {
    IS_UNKNOWN = MAY_CHANGE | MAY_WIDEN | MAY_BE_RECORD,
    IS_QUALIFIER = MAY_HIDE_ACCESS << 1, /* it stands for `__global` or the like */
    IS_ALIAS = IS_QUALIFIER << 1,        /* the text defines it */
    NAMES_VECTOR = IS_ALIAS << 1,        /* in one of those definitions */
};

GHashTable *words_of(struct spellings *spellings, const struct unit *unit);
unsigned token_flags(GHashTable *words, const struct token *token); /* the variations, and IS_QUALIFIER */

#endif
