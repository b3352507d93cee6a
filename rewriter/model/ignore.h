/* The patterns of .gitignore files, which the configuration's excludes share. */
#ifndef MODEL_IGNORE_H
#define MODEL_IGNORE_H

#include "model/arena.h"

/* One file's patterns, in front of those that they override. NULL is the empty list. */
struct ignore_list;

/* Each returns `outer` with the patterns put in front. They are relative to the folder. */
const struct ignore_list *ignore_parse(struct arena *arena, const struct ignore_list *outer, const char *folder,
                                       const char *text);
const struct ignore_list *ignore_read(struct arena *arena, const struct ignore_list *outer,
                                      const char *folder); /* its .gitignore */

/* Judges the path's last part alone: the caller has not entered ignored folders. */
bool ignore_matches(const struct ignore_list *list, const char *path, bool is_folder);

/* Judges the folders above it too. */
bool ignore_covers(const struct ignore_list *list, const char *path, bool is_folder);

#endif
