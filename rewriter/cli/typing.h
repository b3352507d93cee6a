/* Values as people type them: each is taken in the sense that it plainly has, or refused with the reason. */
#ifndef CLI_TYPING_H
#define CLI_TYPING_H

#include "model/settings.h"

/* Adds a pattern to a list, as to a .gitignore in the root. One that starts with `./` is relative to `folder`. Returns
 * a complaint, or NULL. */
const char *typed_pattern(struct arena *arena, const struct ignore_list **list, const char *root, const char *folder,
                          const char *typed);

/* These return a complaint, or NULL. */
const char *typed_macro_complaint(struct arena *arena, const char *typed, bool may_have_value);
const char *typed_folder_complaint(struct arena *arena, const char *typed, const char *path);

#endif
