/* Host expressions that hold, select or assign a handle, in C and in the C++ bindings alike. All accept NULL. */
#ifndef MODEL_HANDLE_H
#define MODEL_HANDLE_H

#include "model/node.h"

/* Down and up through what passes a handle on as it is: parentheses, casts, copies, and the bindings' `buffer()`. */
struct node *handle_inside(const struct node *node);
struct node *handle_outside(const struct node *node);
bool handle_is_tested(const struct node *value); /* only for whether it is null */
bool handle_is_null(const struct node *value);   /* 0, an empty object of the bindings, or no node */

/* The two sides of `=` or of a library's `operator=`; NULL for any other node. */
struct node *assignment_target(const struct node *node);
struct node *assignment_value(const struct node *node);

/* `vector[i]`, `pointer.get()` and the like: a call that only selects from its receiver. */
bool expression_is_accessor(const struct node *node);

/* Whether a node is a field or element of its first operand, or what that points at. */
struct node *expression_selected_from(const struct node *node);

/* Whether evaluating it again, or not at all, makes no difference. */
bool expression_is_pure(const struct node *node);

/* The block, statement or function that a variable is visible in. */
struct node *variable_scope(const struct symbol *variable);

#endif
