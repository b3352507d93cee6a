/* Taking paths apart, resolving them, and showing them. Results live in the arena or in the path itself. */
#ifndef MODEL_FILE_NAME_H
#define MODEL_FILE_NAME_H

#include "model/arena.h"

/* What follows the folder in a path below it, "" for the folder itself, and NULL for any other path. */
const char *path_below(const char *folder, const char *path);

/* An absolute path, with links resolved as far as it exists. `base` is NULL for the working folder. */
const char *path_resolve(struct arena *arena, const char *base, const char *path);

const char *path_folder(struct arena *arena, const char *path);
const char *path_base_name(const char *path);

/* As messages show it: from the working folder. */
const char *path_shown(struct arena *arena, const char *path);

/* Valid UTF-8 with no control character but tabs, so that a file's bytes cannot steer a terminal or end a line. */
const char *printable(struct arena *arena, const char *text);

/* Sorts paths or any other texts (char *) by their bytes, and drops repeats. */
void sort_uniquely(GPtrArray *texts);

#endif
