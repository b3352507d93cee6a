/* What one node of a kernel does to global memory. */
#ifndef PROOFS_ALIGNMENT_DESCRIBE_H
#define PROOFS_ALIGNMENT_DESCRIBE_H

#include "proofs/alignment/access.h"

/* Whether the node reads or writes through a pointer; if so, fills all but the reaches and the rewrite. */
bool describe_lvalue(struct node *node, struct access *access);

/* The same for a pointer argument of a call to a function whose body is not analysed. */
bool describe_argument(struct node *call, struct node *argument, struct access *access);

/* The pointer or array that an lvalue goes through, or NULL. */
struct node *lvalue_pointer(const struct node *node);

bool is_generated(const struct symbol *function);

#endif
