/* What else must become a clm::View when one cl::Buffer does.
 *
 * The vertices are expressions, symbols, and the tokens that spell cl::Buffer. An edge says: if this changes type, so
 * must that. Most edges go both ways, as references and containers must match exactly. A cl::Buffer converts to a
 * View, though, so where one is copied the edge only leads onwards, and whole buffers keep their type. */
#ifndef PROOFS_VIEW_TYPE_GRAPH_H
#define PROOFS_VIEW_TYPE_GRAPH_H

#include "model/project.h"

/* A place where a bare cl_mem is put into an object of the bindings. */
struct wrapped_handle {
    const struct node *handle, *object;
};

struct type_graph {
    GHashTable *edges;                    /* from a vertex to a list of them */
    GHashTable *tokens, *nodes, *symbols; /* the vertices of each kind */
    GPtrArray *wrapped_handles;
};

bool becomes_view(const struct type *type);       /* cl::Buffer, and cl::Memory, which is treated as one throughout */
bool is_built_on_buffer(const struct type *type); /* it is one of those, or a pointer, container or the like of them */
const struct type_graph *type_graph_of(struct project *project); /* built on first use */

#endif
