/* Arithmetic on absolute paths. */
#ifndef MODEL_PATH_H
#define MODEL_PATH_H

#include <stdbool.h>

/* The way from a folder to a path. The caller frees it. */
char *path_relative(const char *folder, const char *path);

/* How many leading folders two files' paths share. */
unsigned path_closeness(const char *a, const char *b);

bool path_is_within(const char *folder, const char *path); /* or equal to it */

#endif
