/* Why something cannot be done. */
#ifndef MODEL_OBSTACLE_H
#define MODEL_OBSTACLE_H

#include "model/source.h"

struct obstacle {
    const char *rule;   /* the name that a kept site is reported under: "kept-image" */
    struct span at;     /* the blocking use */
    const char *reason; /* a clause: "`tile` is stored in a field" */
    const char *advice; /* what would unblock it, or NULL */
    GPtrArray *chain;   /* struct step, from the creation on; or NULL */

    /* The site whose slices meet it, and where, from which a chain can be traced; each may be NULL. */
    const struct site *site;
    struct node *use;
    struct frame *frame;
};

/* One link in a chain of reasons. */
struct step {
    struct span at;
    const char *text;
};

/* With an empty chain. */
struct obstacle *obstacle_new(struct arena *arena, const char *rule, struct span at, const char *advice,
                              const char *format, ...) G_GNUC_PRINTF(5, 6);
struct obstacle *obstacle_copy(struct arena *arena, struct obstacle obstacle);

void chain_add(struct arena *arena, GPtrArray *chain, struct span at, const char *text);

#endif
