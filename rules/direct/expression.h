/* Host expressions as the direct form reads and copies them, in C and in the C++ bindings alike. */
#ifndef DIRECT_EXPRESSION_H
#define DIRECT_EXPRESSION_H

#include "edit/spelling.h"
#include "facts/flow/flow.h"
#include "model/handle.h"

/* What the call that a frame serves gives to a parameter that the node names and the function never changes. */
struct node *expression_passed(struct project *project, const struct frame *frame, const struct node *node);

/* The `status` of `if (status == CL_SUCCESS)` or `if (!status)`, if a node is the branch that is then taken. */
struct node *status_guarding(const struct node *branch);

/* A word in the node's function, or in a macro that it invokes, that spells `name` and that no node stands for: it lies
 * in an inactive branch, in an argument that a macro drops, or in a statement that a parse error deleted. */
struct span hidden_word(struct project *project, const struct node *inside, const char *name);

#endif
