/* The search behind custody.h. custody.c runs it; each direction is a file. */
#ifndef KERNELS_TRAIL_H
#define KERNELS_TRAIL_H

#include "kernels/custody.h"
#include "kernels/text_calls.h"
#include "model/token.h"

/* What the value of an expression is to the text. */
enum cargo {
    CARGO_NAME, /* of its file */
    CARGO_FILE,
    CARGO_TEXT,
    CARGO_CHARACTER,
    CARGO_PLACE, /* where something was found in it */
    CARGO_LENGTH,
    CARGO_DIGEST,
};

/* The calls by which the search came into a function. A loader that also reads data files returns only to them. */
struct trail_entry {
    struct memo_key key;
    const struct node *call;
    const struct trail_entry *outer;
};

struct trail {
    struct trail_search *search;
    const struct trail_entry *entry; /* NULL stands for any caller */
    enum cargo cargo;
    bool feeds_driver; /* what is written to it matters too */
};

struct trail_search {
    struct project *project;
    struct arena *arena;
    struct custody *custody;
    GHashTable *known; /* of steps and entries */
    GPtrArray *steps;
};

typedef void trail_follower(struct trail trail, const struct node *node);

/* Has the follower run once for the node and trail, later. Does nothing for NULL. */
void trail_follow(trail_follower *follower, struct trail trail, const struct node *node);

struct trail trail_into(struct trail trail, const struct node *call);
struct trail trail_with(struct trail trail, enum cargo cargo); /* as a copy, which feeds nothing */
const GPtrArray *trail_leave(struct trail *trail,
                             const struct node *function); /* gives the calls; the trail becomes the callers' */
void trail_to_callers(trail_follower *follower, struct trail trail, const struct node *function,
                      const struct node *parameter); /* to each call, or to its argument for a parameter */
void trail_to_holder(struct trail trail, const struct node *mention); /* to every use of its variable or field */

void trail_break(struct trail trail, const struct node *node); /* the text may not stay whole here */

trail_follower follow_origin; /* trail_origins.c: where a value comes from */
trail_follower follow_use;    /* trail_uses.c: what is done with it */
trail_follower follow_target; /* trail_uses.c: what holds it, once it is stored through this expression */

/* trail_origins.c: a read's result and where it stops, whichever way the search came to it. */
void note_read(struct trail trail, const struct node *call, struct text_call read);

/* trail_constants.c: the constants that an operand may be; and those among a library call's arguments, but for the
 * one that is followed. */
void trail_note(struct trail trail, enum bearing bearing, const struct node *operand);
void note_arguments(struct trail trail, const struct node *call, const struct node *followed);

#endif
