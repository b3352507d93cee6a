/* The tokens of a source as it is spelled: no macro is expanded and no #if branch is left out. */
#ifndef MODEL_TOKEN_H
#define MODEL_TOKEN_H

#include "model/source.h"

enum token_kind { TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_CHARACTER, TOKEN_PUNCTUATION, TOKEN_COMMENT };

struct token {
    struct span span; /* a string includes its prefix and quotes */
    const char *name; /* a cache for token_name */
    enum token_kind kind;
    bool starts_directive; /* its `#` */
    bool in_directive;     /* anywhere on a directive's logical line, macro definitions included */
};

/* All tokens, comments too. */
const struct token *source_tokens(struct source *source, size_t *count);
#define FOR_EACH_TOKEN(item, source) \
    for (const struct token *item = token_from(source, 0); item; (item) = token_next(item))
#define FOR_EACH_TOKEN_IN(item, within)                                          \
    for (const struct token *item = token_from((within).source, (within).begin); \
         (item) && (item)->span.begin < (within).end; (item) = token_next(item))

/* The offset of the next byte that looks like a backslash and is read as half of a character; 0 if there is none. */
uint32_t false_backslash(struct source *source, uint32_t after);

/* These step over comments, and give NULL at either end. They accept NULL. */
const struct token *token_from(struct source *source, uint32_t offset);   /* the first that ends after the offset */
const struct token *token_before(struct source *source, uint32_t offset); /* the last that ends at or before it */
const struct token *token_next(const struct token *token);
const struct token *token_previous(const struct token *token);
const struct token *token_partner(const struct token *bracket); /* the matching ( [ { or ) ] } */

static inline bool token_is(const struct token *token, const char *text)
{
    return token && span_is(token->span, text);
}

/* A token's text, interned. */
const char *token_name(const struct token *token);

/* The first token from an offset on that is this word, or NULL. It does not look at the tokens between. */
const struct token *word_from(struct source *source, uint32_t offset, const char *word);

/* Whether a token is one of some words, which spaces part: ("; { }"). Accepts NULL. */
bool token_is_any(const struct token *token, const char *words);
bool name_is_any(const char *name, const char *words);

/* The spans (struct span) between the top-level commas of a bracketed list; NULL if it is not closed. Caller frees. */
GArray *token_arguments(const struct token *open);

/* What stands before the `(` of the call that a word, or its address, is a whole argument of; or NULL. */
const struct token *token_callee(const struct token *word, unsigned *position);

bool span_has_word(struct span span, const char *word);
bool span_has_directive(struct span span);

#endif
