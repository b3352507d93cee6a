/* Types that the text does not fix: those that -D options, #if branches, macro arguments or the host's text replacement
 * choose. A parse sees one choice, and a build that it does not know of may make another, so no edit may name the type
 * that it saw. */
#ifndef PROOFS_ALIGNMENT_VARYING_H
#define PROOFS_ALIGNMENT_VARYING_H

#include "proofs/alignment/host_choices.h"
#include "proofs/alignment/spellings.h"

/* What another build may do to a type. The others come with the first. */
enum variation {
    MAY_CHANGE = 1,
    MAY_WIDEN = 2,        /* into a vector that no parse shows */
    MAY_BE_RECORD = 4,    /* its name comes from outside the text */
    MAY_MOVE = 8,         /* into another address space */
    MAY_GROW = 16,        /* into a larger scalar that no parse shows */
    MAY_HIDE_ACCESS = 32, /* of a macro with parameters: an option may replace it with any code */
};

struct written_type {
    struct span at; /* the words before the `*`, in the cast or declaration that gives a pointer its type */
    unsigned variations;
    const char *word; /* interned: the first that may change, if any */
};

/* How a pointer's pointee is written, as seen from an edit at `place`. Takes a NODE_VARIABLE too. */
struct written_type written_pointee(struct spellings *spellings, const struct node *pointer, struct span place);

unsigned word_variations(struct spellings *spellings, const struct unit *unit, const struct token *word);

/* Whether another build may widen any field of a record, or of an array of them. */
bool record_may_widen(struct spellings *spellings, const struct unit *unit, const struct type *record);

/* The operand that a pointer expression has its type from: `p` in `(p + 1)`. */
struct node *pointer_source(const struct node *pointer);

/* The tokens between the parentheses of a cast; no place if a macro writes them. */
struct span cast_type_span(const struct node *cast);

/* The declaration that a name is in, up to the name: for a later declarator, the earlier ones too. */
struct span declared_type_span(const struct symbol *symbol);

#endif
