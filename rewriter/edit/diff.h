/* Patches, as `git diff` prints them and `git apply` takes them. */
#ifndef EDIT_DIFF_H
#define EDIT_DIFF_H

#include "edit/edit.h"

/* Appends the patch that makes these settled edits to a file, which the patch calls `name`. */
void diff_append(GString *patch, const char *name, const struct source *before, const GPtrArray *edits);

#endif
