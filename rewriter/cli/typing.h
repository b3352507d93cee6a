/* Values as people type them: each is taken in the sense that it plainly has, or refused with the reason. */
#ifndef CLI_TYPING_H
#define CLI_TYPING_H

#include "model/settings.h"

/* These add a pattern, as to a .gitignore in the root, and return a complaint or NULL. An exclude that starts with `./`
 * is relative to `folder`. */
const char *typed_exclude(struct arena *arena, struct settings *settings, const char *folder, const char *typed);
const char *typed_vouch(struct arena *arena, struct settings *settings, const char *typed);

/* These return a complaint, or NULL. */
const char *typed_exclude_complaint(struct arena *arena, const struct settings *settings,
                                    const char *typed); /* once all are added */
const char *typed_macro_complaint(struct arena *arena, const char *typed, bool may_have_value);
const char *typed_folder_complaint(struct arena *arena, const char *typed, const char *path);

const char *typed_several(struct arena *arena, const char *typed); /* the complaint about a list in one value */

#endif
