/* What one node of a kernel does to global memory. */
#ifndef PROOFS_ALIGNMENT_DESCRIBE_H
#define PROOFS_ALIGNMENT_DESCRIBE_H

#include "proofs/alignment/access.h"

/* Whether the node reads or writes through a pointer; if so, fills all but the reaches and the rewrite. */
bool describe_lvalue(struct node *node, struct access *access);

/* The same for a pointer argument of a call to a function whose body is not analysed. */
bool describe_argument(struct node *call, struct node *argument, struct access *access);

/* The same for a pointer that is an operand of inline assembly. */
bool describe_operand(struct node *operand, struct access *access);
#define ASSEMBLY "asm __asm __asm__"

/* The pointer or array that an lvalue goes through, or NULL. */
struct node *lvalue_pointer(const struct node *node);

/* Whether an access would be one of a vector if its type were; and whether it shows that the type is a number. */
bool has_lanes(const struct access *access);
bool is_computed_with(const struct access *access);

bool is_number(const struct type *type); /* a scalar or a vector, or what stands in for one */
bool is_generated(const struct symbol *function);
bool is_loose(const struct type *type); /* a generated macro has lowered its alignment */

#endif
