/* A unit as bytes: what a worker answers with, and what the cache keeps. */
#ifndef FRONTEND_IMAGE_H
#define FRONTEND_IMAGE_H

#include "model/tree.h"

GBytes *image_write(struct unit *unit);

/* Gives the source that a path means, or NULL. */
typedef struct source *source_finder(void *context, const char *path);

/* Fills an empty unit. Fails if the image is damaged or one of its sources is not as it was; the unit is then of no
 * use. Whatever the bytes, a unit that is read has every span inside its source and every node in the shape of its
 * kind. */
bool image_read(struct arena *arena, GBytes *image, struct unit *unit, source_finder *find, void *context);

#endif
