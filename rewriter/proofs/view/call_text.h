/* Reading calls by their tokens alone, which works in macros and inactive branches as in plain code. */
#ifndef PROOFS_VIEW_CALL_TEXT_H
#define PROOFS_VIEW_CALL_TEXT_H

#include "model/node.h"
#include "model/token.h"

bool names_the_api(const struct token *name);         /* it refers to the function, and is no field or declaration */
bool has_member_twin(const struct token *name);       /* a function of the bindings that namespace clm has too */
struct span qualified_name(const struct token *name); /* with its `cl::`; no place if it is in another namespace */
const struct token *after_template_arguments(const struct token *name);

/* The name of the call in whose arguments a token stands, or NULL. */
const struct token *enclosing_callee(const struct token *argument);

/* The `.` or `->` before a member's name, or NULL. */
const struct token *member_operator(const struct token *name);

/* These give no place where the text is not clear. */
struct span postfix_ending_with(const struct token *last); /* `layers[i].queue()`, from its last token */
struct span spelled_call(const struct node *call);

/* The arguments (struct span) after a function's name, where a CLM_RANGE gives its buffer and its offset; NULL if no
 * list follows. The caller frees it. */
GArray *spelled_arguments(const struct token *name);

/* The argument that is or holds a node. In a macro's body it is in terms of the macro's own parameters. */
struct span spelled_argument(const struct node *call, const struct node *argument);

#endif
