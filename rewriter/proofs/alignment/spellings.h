/* The text of kernels as against their trees. One stretch of text stands for several nodes when it is in a macro,
 * a shared header or a file that is built in several ways; an edit must suit all of these instances. */
#ifndef PROOFS_ALIGNMENT_SPELLINGS_H
#define PROOFS_ALIGNMENT_SPELLINGS_H

#include "model/directive.h"
#include "model/kernel.h"
#include "model/project.h"

struct spellings {
    struct project *project;
    GPtrArray *units;      /* of all the kernel texts */
    GHashTable *instances; /* lists of nodes, by spelling */
    GHashTable *named;     /* lists of nodes, by the span of their name */
    GHashTable *expanded;  /* the tokens at which a macro is expanded */
    GHashTable *readers;   /* the number of units that read each source */
    GHashTable *skippers;  /* the number that skip each token */
    GHashTable *words;     /* by unit; private to varying.c */
};

struct spellings *spellings_new(struct project *project);

/* The nodes of the same kind and spelling, the node itself among them; for a call, those with the same callee token.
 * The caller frees the list. */
GPtrArray *spellings_instances(const struct spellings *spellings, const struct node *node);

/* Whether some parse has a node that is named by this token; expands a macro there; or reads it at all. */
bool spellings_cover(const struct spellings *spellings, struct span token);
bool spellings_expand(const struct spellings *spellings, struct span token);
bool spellings_take(const struct spellings *spellings, const struct token *token);

/* The size of the scalar or vector type that a word names: 16 for "float3". 0 for any other word. */
uint32_t builtin_type_size(struct span word);
uint32_t builtin_name_size(const char *name);

/* The #define that holds a place; no place if there is none. */
struct span macro_around(struct span span);

#endif
