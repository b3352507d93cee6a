/* The text of a host expression, to edit it where it stands or to write it at another place. All accept NULL. */
#ifndef EDIT_SPELLING_H
#define EDIT_SPELLING_H

#include "model/node.h"

/* Whether it is spelled in plain text or a macro's argument, so that an edit there changes no other expansion. */
bool expression_is_written(const struct node *node);

/* The node, or its operand under the parentheses and casts that a macro adds; NULL if neither is written. */
struct node *expression_written(const struct node *node);

/* Without comments. NULL if a macro's body spells it, unless it is a variable's name. */
const char *expression_text(const struct node *node);
const char *expression_postfix(const struct node *node); /* in parentheses if `.` or `[` could not follow it */

/* Whether the name of a variable or field means another variable at a node. */
bool variable_is_hidden_at(const struct symbol *variable, const struct node *node);

#endif
