/* Finds the `Buffer` and `Memory` tokens that spell the type of a declaration, in the declaration or in the aliases
 * that it uses. The tree keeps neither types' spellings nor prototypes, so this reads tokens. Each function appends to
 * `found`. */
#ifndef PROOFS_VIEW_DECLARATIONS_H
#define PROOFS_VIEW_DECLARATIONS_H

#include "proofs/view/call_text.h"

/* The words of a unit's files. */
struct unit_words {
    struct arena *arena;
    const struct unit *unit;
    GHashTable *by_source; /* may be shared by the units of a project */
};

void type_tokens_in(const struct unit_words *words, struct span span, GPtrArray *found);

/* Of a variable, parameter or field; of a global, in its other declarations too. */
void variable_type_tokens(const struct unit_words *words, const struct symbol *variable, GPtrArray *found);

/* Of a parameter, or of the result if `index` is -1, in all that is declared with this function's name and arity. */
void function_type_tokens(const struct unit_words *words, const struct node *function, int index, GPtrArray *found);

#endif
