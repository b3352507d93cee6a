/* The strings that a host file spells, read from its tokens, so that inactive branches count too. */
#ifndef KERNELS_LITERALS_H
#define KERNELS_LITERALS_H

#include "edit/embedding_map.h"
#include "kernels/macros.h"
#include "model/project.h"

/* Adjacent string literals and the macros among them; a chain of those; or a byte array. */
struct literal {
    struct span extent;
    const struct token *bracket; /* the innermost open bracket around it, or NULL */
    GArray *pieces;              /* struct piece */
    const char *bytes;           /* what the pieces read as */
    GPtrArray *parts;            /* of a chain: struct literal */
    bool is_list;                /* a chain of an array's elements */
};

/* Finds the literals (struct literal) of all sources, in order. A macro that yields a string is read at each of its
 * uses, and by itself only if it has none. */
GPtrArray *find_literals(struct project *project, const struct macros *macros, const GPtrArray *sources);

/* Joins the literals that go into one string in order: operands of + and <<, straight runs of `text +=` or `text <<`
 * statements, and the elements of an array. Other operands become fixed pieces. Gives the chains of two or more. */
GPtrArray *chain_literals(struct arena *arena, const GPtrArray *literals);

struct literal *literal_new(struct arena *arena, struct span extent, const struct token *bracket, const GArray *pieces);

#endif
