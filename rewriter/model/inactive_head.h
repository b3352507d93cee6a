/* An inactive branch may hold the head of a statement whose body is active code: `#ifdef A if (c) x = 1; else #endif`.
 */
#ifndef MODEL_INACTIVE_HEAD_H
#define MODEL_INACTIVE_HEAD_H

#include "model/node.h"

enum inactive_head {
    HEAD_NONE,
    HEAD_OF_STATEMENT, /* an `if`, `else` or loop that governs just the statement */
    HEAD_OF_BLOCK,     /* it opens a brace, so it may govern the following ones too */
};

/* What the inactive code just before a statement leaves open. */
enum inactive_head inactive_head_before(const struct node *statement);

#endif
