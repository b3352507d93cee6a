/* What the rules of this folder tell each other. */
#ifndef DIRECT_RULES_H
#define DIRECT_RULES_H

#include "rule.h"

/* What a site is reported under if the direct form is refused and no other is allowed. */
#define KEPT_NOT_DIRECT "kept-form"

/* Whether offset-slot, which runs first, moves a setter to the offset of a buffer's binding. */
bool offset_is_renumbered(const struct pass *pass, const struct binding *binding);

#endif
