/* The macro definitions of many sources, by name, as their tokens spell them. */
#ifndef KERNELS_MACROS_H
#define KERNELS_MACROS_H

#include "model/directive.h"

struct macros;

struct macros *macros_new(struct arena *arena);
void macros_add(struct macros *macros, struct source *source);

/* Every definition (struct macro) of a word, in the order added; NULL if there is none. */
const GPtrArray *macros_named(const struct macros *macros, const struct token *word);

/* The definition nearest to the word: in its own source, else in the closest folder. */
const struct macro *macro_nearest(const struct macros *macros, const struct token *word);

/* Whether a word is a macro whose body defines a kernel, itself or through other macros. */
bool is_stamping_macro(const struct macros *macros, const struct token *word);

/* Where a walk over a source's tokens is. */
struct nesting {
    int brackets, conditions;
    bool is_in_enum;
};

void nesting_step(struct nesting *nesting, const struct token *token);
bool nesting_is_file_scope(const struct nesting *nesting); /* enumerators count as that */

#endif
