/* What the rules of this folder tell each other. */
#ifndef DIRECT_RULES_H
#define DIRECT_RULES_H

#include "rule.h"

/* What a site is reported under if the direct form is refused and no other is allowed. */
#define KEPT_NOT_DIRECT "kept-form"

/* A buffer's binding whose offset an earlier rule of this pass has seen to, so that offset-unset leaves it alone. */
void offset_note_served(struct pass *pass, const struct binding *binding);

#endif
