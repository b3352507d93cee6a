/* The patterns of .gitignore files, which the configuration's excludes share. */
#ifndef MODEL_IGNORE_H
#define MODEL_IGNORE_H

#include "model/arena.h"

/* One file's patterns, in front of those that they override. NULL is the empty list. */
struct ignore_list;

/* Each returns `outer` with the patterns put in front. They are relative to the folder. */
const struct ignore_list *ignore_parse(struct arena *arena, const struct ignore_list *outer, const char *folder,
                                       const char *text);
const struct ignore_list *ignore_read(struct arena *arena, const struct ignore_list *outer, const char *folder,
                                      const char *file_name);

/* Judges the path's last part alone: the caller has not entered ignored folders. */
bool ignore_matches(const struct ignore_list *list, const char *path, bool is_folder);

/* Judges the folders above it too. */
bool ignore_covers(const struct ignore_list *list, const char *path, bool is_folder);

/* The patterns in force for the entries of a folder of a repository, short of that folder's own .gitignore.
 * `*is_ignored` says whether they ignore the folder itself or one above it. */
const struct ignore_list *ignore_above(struct arena *arena, const char *repository, const char *folder,
                                       bool *is_ignored);

#endif
