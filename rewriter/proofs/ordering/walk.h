/* A walk of every path from a moment, into the functions that matter and out along the moment's chain of calls.
 *
 * It is told nothing about OpenCL: a visitor keeps what it needs in each path. A `for` loop is taken to run at least
 * once, so that a loop of unmaps answers a loop of maps. */
#ifndef PROOFS_ORDERING_WALK_H
#define PROOFS_ORDERING_WALK_H

#include "facts/places/location.h"
#include "proofs/ordering/action.h"

enum { WALK_WATCHES = 2 };

struct path {
    unsigned phase;               /* the visitor's; paths in different phases are kept apart */
    uint64_t facts;               /* the visitor's; a path is dropped where one with fewer of them has been */
    bool has_moved[WALK_WATCHES]; /* the watched location has been assigned */
    bool is_doubtful;             /* it may not be feasible; see branch.h */
    bool is_obscure;              /* it passed code that is not seen, and that may have waited or unmapped */
    struct moment
        jump; /* the last conditional return, goto, break or continue in the start's function or its callers */
};

struct walk {
    struct project *project;
    struct moment start;
    bool is_backward;
    bool is_thorough; /* it enters every target of a dispatch, where others step over it */
    const struct location *watched[WALK_WATCHES];

    /* Called for each action but a call of the project's own. False ends the path. */
    bool (*visit)(struct walk *walk, struct moment at, const struct action *action, struct path *path);
    /* Optional: a path has run off the outermost function. */
    void (*leave)(struct walk *walk, const struct path *path);

    bool has_left;     /* a path ran off an outermost function other than `main` */
    bool is_cut_short; /* there were too many paths, and the rest were not followed */
};

/* Visitors put a `struct walk` first in a struct of their own. */
void walk_paths(struct walk *walk);

#endif
