/* A unit as bytes: what a worker answers with, and what the cache keeps. */
#ifndef FRONTEND_IMAGE_H
#define FRONTEND_IMAGE_H

#include "model/tree.h"

/* `spares` is a set of roots that the rest of the unit does not need, or NULL. They come last, and can be left out. */
GBytes *image_write(struct unit *unit, GHashTable *spares);

struct image_reader {
    struct source *(*find)(void *context, const char *path); /* the source that a path means, or NULL */
    /* Given the unit without them and the struct span of each, adds those to the span table that the unit is to hold.
     * If this is NULL, it holds all. */
    void (*choose_spares)(void *context, const struct unit *unit, const GArray *spares, GHashTable *needed);
    void *context;
};

/* Fills an empty unit. Fails if the image is damaged or one of its sources is not as it was; the unit is then of no
 * use. Whatever the bytes, a unit that is read has every span inside its source and every node in the shape of its
 * kind. */
bool image_read(struct arena *arena, GBytes *image, struct unit *unit, struct image_reader reader);

#endif
