/* Types that the text does not fix: those that -D options, #if branches or macro arguments choose. A parse sees one
 * choice, and a build that it does not know of may make another, so no edit may name the type that it saw. */
#ifndef PROOFS_ALIGNMENT_VARYING_H
#define PROOFS_ALIGNMENT_VARYING_H

#include "proofs/alignment/spelling.h"

struct written_type {
    struct span at; /* the words before the `*`, in the cast or declaration that gives a pointer its type */
    bool varies;
    const char *text; /* if it varies: those words without qualifiers, or NULL if they cannot be repeated */
};

/* How a pointer's pointee is written, as seen from an edit at `place`. */
struct written_type written_pointee(struct spellings *spellings, const struct node *pointer, struct span place);

/* The operand that a pointer expression has its type from: `p` in `(p + 1)`. */
struct node *pointer_source(const struct node *pointer);

/* The tokens between the parentheses of a cast; no place if a macro writes them. */
struct span cast_type_span(const struct node *cast);

#endif
