/* The macro definitions of many sources, by name, as their tokens spell them. */
#ifndef KERNELS_MACROS_H
#define KERNELS_MACROS_H

#include "model/token.h"

struct macro {
    const char *name;
    const struct token *parameters; /* the `(` of a function-like macro, else NULL */
    struct span whole;              /* from its name on */
    struct span body;
};

struct macros;

struct macros *macros_new(struct arena *arena);
void macros_add(struct macros *macros, struct source *source);

/* Every definition (struct macro) of a word, in the order added; NULL if there is none. */
const GPtrArray *macros_named(const struct macros *macros, const struct token *word);

/* The definition nearest to the word: in its own source, else in the closest folder. */
const struct macro *macro_nearest(const struct macros *macros, const struct token *word);

/* The position of a word among a macro's parameters, or -1. `...` goes by __VA_ARGS__. */
int macro_parameter(const struct macro *macro, const struct token *word, bool *is_variadic);

/* A token's text, interned. */
const char *token_name(const struct token *token);

/* The first token from an offset on that is this word, or NULL. It does not look at the tokens between. */
const struct token *word_from(struct source *source, uint32_t offset, const char *word);

/* Whether a token is one of some words, which spaces part: ("; { }"). Accepts NULL. */
bool token_is_any(const struct token *token, const char *words);

/* Where a walk over a source's tokens is. */
struct nesting {
    int brackets, conditions;
    bool is_in_enum;
};

void nesting_step(struct nesting *nesting, const struct token *token);
bool nesting_is_file_scope(const struct nesting *nesting); /* enumerators count as that */

/* The logical line of the directive that a token lies in. */
struct span directive_span(const struct token *token);

/* Whether a token is the `#` of a directive with this name. */
bool directive_is(const struct token *token, const char *name);
bool directive_opens_conditional(const struct token *token);

#endif
