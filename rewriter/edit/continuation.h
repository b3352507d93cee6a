/* Keeps macro definitions whole when edits add lines to them or change their width. */
#ifndef EDIT_CONTINUATION_H
#define EDIT_CONTINUATION_H

#include "edit/edit.h"

/* Takes the settled edits of one source and leaves them settled. Each "\n" that they put inside a #define gets its
 * backslash, and backslashes that stood in one column still do. Edits are replaced in the list, never changed. */
void edits_continue_macros(struct arena *arena, struct source *source, GPtrArray *edits);

#endif
