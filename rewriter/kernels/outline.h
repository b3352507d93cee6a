/* The brackets of a kernel's parameter list and body, as one parse sees them. They may lie in macro definitions. */
#ifndef KERNELS_OUTLINE_H
#define KERNELS_OUTLINE_H

#include "model/kernel.h"
#include "model/token.h"

struct outline {
    const struct unit *unit; /* NULL if no parse saw it */
    const struct token *open, *close;
    const struct token *body; /* its `{`, or NULL */
};

/* False if the brackets cannot be found. */
bool outline_of_function(const struct node *function, struct outline *outline);
bool outline_after_name(const struct unit *unit, const struct token *name, struct outline *outline);

/* The next or previous token that the unit's compiler reads. Inside a directive, NULL at its ends. */
const struct token *active_next(const struct unit *unit, const struct token *token);
const struct token *active_previous(const struct unit *unit, const struct token *token);

#endif
