/* The text of kernels as against their trees. One stretch of text stands for several nodes when it is in a macro,
 * a shared header or a file that is built in several ways; an edit must suit all of these instances. */
#ifndef PROOFS_ALIGNMENT_SPELLING_H
#define PROOFS_ALIGNMENT_SPELLING_H

#include "model/kernel.h"
#include "model/project.h"
#include "model/token.h"

struct spellings {
    struct project *project;
    GPtrArray *units;      /* of all the kernel texts */
    GHashTable *instances; /* lists of nodes, by spelling */
    GHashTable *named;     /* lists of nodes, by the span of their name */
    GHashTable *words;     /* by unit; private to varying.c */
};

struct spellings *spellings_new(struct project *project);

/* The nodes of the same kind and spelling, the node itself among them; for a call, those with the same callee token.
 * The caller frees the list. */
GPtrArray *spellings_instances(const struct spellings *spellings, const struct node *node);

/* Whether some parse has a node that is named by this token; or takes the #define that it names. */
bool spellings_cover(const struct spellings *spellings, struct span token);
bool spellings_cover_macro(const struct spellings *spellings, struct span token);

/* The size of the scalar or vector type that a word names: 16 for "float3". 0 for any other word. */
uint32_t builtin_type_size(struct span word);

/* The directive that holds a place, from its `#`; no place if there is none. */
struct span directive_around(struct span span);

/* How an #if-family directive changes the nesting: 1, -1 or 0. */
int conditional_nesting(const struct token *hash);

/* Whether a directive is the #ifndef of an include guard. */
bool opens_guard(const struct token *hash);

#endif
