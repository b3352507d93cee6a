/* The files that git tracks, read from its index: a .gitignore does not apply to them. */
#ifndef SCAN_TRACKED_H
#define SCAN_TRACKED_H

#include "model/arena.h"

/* Paths (char *) relative to the repository. None if it has no index. */
GPtrArray *tracked_files(struct arena *arena, const char *repository);

/* The same from an index's bytes. A damaged one yields the entries before the damage. */
GPtrArray *tracked_parse(struct arena *arena, const uint8_t *bytes, size_t size);

#endif
