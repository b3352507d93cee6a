/* What else must become a clm::View when one cl::Buffer does.
 *
 * The vertices are expressions, symbols, and the tokens that spell cl::Buffer. An edge says: if this changes type, so
 * must that. Most edges go both ways, as references and containers must match exactly. A cl::Buffer converts to a
 * View, though, so where one is copied the edge only leads onwards, and whole buffers keep their type. */
#ifndef RULES_VIEW_TYPE_GRAPH_H
#define RULES_VIEW_TYPE_GRAPH_H

#include "view/view.h"

/* A place where a bare cl_mem is put into an object of the bindings. */
struct adoption {
    const struct node *handle, *object;
};

struct type_graph {
    GHashTable *edges;                    /* from a vertex to a list of them */
    GHashTable *tokens, *nodes, *symbols; /* the vertices of each kind */
    GPtrArray *adoptions;
};

bool becomes_view(const struct type *type); /* cl::Buffer, and cl::Memory, which is treated as one throughout */
const struct type_graph *type_graph_of(struct pass *pass); /* built on first use */

#endif
