/* Host expressions as the direct form reads and copies them, in C and in the C++ bindings alike. */
#ifndef DIRECT_EXPRESSION_H
#define DIRECT_EXPRESSION_H

#include "facts/flow/flow.h"

/* Down and up through what passes a handle on as it is: parentheses, casts, copies, and the bindings' `buffer()`. */
struct node *handle_inside(const struct node *node);
struct node *handle_outside(const struct node *node);
bool handle_is_tested(const struct node *value); /* only for whether it is null */

/* The two sides of `=` or `operator=`; NULL for any other node. */
struct node *assignment_target(const struct node *node);
struct node *assignment_value(const struct node *node);

/* `vector[i]`, `pointer.get()` and the like: a call that only selects from its receiver. */
bool expression_is_accessor(const struct node *node);

/* Whether a node is a field or element of its first operand, or what that points at. */
struct node *expression_selected_from(const struct node *node);

/* Whether evaluating it again, or not at all, makes no difference. */
bool expression_is_pure(const struct node *node);

/* Whether it is spelled in plain text or a macro's argument, so that an edit there changes no other expansion. */
bool expression_is_written(const struct node *node);

/* The node, or its operand under the parentheses and casts that a macro adds; NULL if neither is written. */
struct node *expression_written(const struct node *node);

const char *expression_text(const struct node *node);    /* for use elsewhere in its function; NULL if there is none */
const char *expression_postfix(const struct node *node); /* the same, in parentheses if `.` could not follow it */

/* What the call that a frame serves gives to a parameter that the node names and the function never changes. */
struct node *expression_passed(struct project *project, const struct frame *frame, const struct node *node);

/* The `status` of `if (status == CL_SUCCESS)` or `if (!status)`, if a node is the branch that is then taken. */
struct node *status_guarding(const struct node *branch);

/* The block, statement or function that a variable is visible in. */
struct node *variable_scope(const struct symbol *variable);
bool variable_is_hidden_at(const struct symbol *variable, const struct node *node); /* by another of its name */

/* A word in the node's function, or in a macro that it invokes, that spells `name` and that no node stands for: it lies
 * in an inactive branch, in an argument that a macro drops, or in a statement that a parse error deleted. */
struct span hidden_word(struct project *project, const struct node *inside, const char *name);

#endif
