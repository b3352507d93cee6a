/* Keeps macro definitions whole when edits add lines to them. */
#ifndef EDIT_CONTINUATION_H
#define EDIT_CONTINUATION_H

#include "edit/edit.h"

/* Takes the settled edits of one source. Each "\n" that they put inside a #define gets its backslash, which
 * layout_tidy then lines up. Edits are replaced in the list, never changed. */
void edits_continue_macros(struct arena *arena, struct source *source, GPtrArray *edits);

#endif
