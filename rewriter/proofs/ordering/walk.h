/* A walk of every path from a moment, into the functions that matter and out along the moment's chain of calls.
 *
 * It is told nothing about OpenCL: a visitor keeps what it needs in each path. A `for` loop is taken to run at least
 * once, so that a loop of unmaps answers a loop of maps. */
#ifndef PROOFS_ORDERING_WALK_H
#define PROOFS_ORDERING_WALK_H

#include "proofs/ordering/conduct.h"

enum { WALK_WATCHES = 2, USUAL_STEPS = 60000 };

struct path {
    unsigned phase;               /* the visitor's; paths in different phases are kept apart */
    uint64_t facts;               /* the visitor's; a path is dropped where one with fewer of them has been */
    bool has_moved[WALK_WATCHES]; /* the watched location has been assigned */
    bool is_doubtful;             /* it may not be feasible; see branch.h */
    bool is_obscure;              /* it passed code that is not seen, and that may have waited or unmapped */
    bool has_failed;              /* an OpenCL call has; only a literal walk goes there */
    struct moment
        jump; /* the last conditional return, goto, break or continue in the start's function or its callers */
};

struct walk {
    struct project *project;
    struct moment start;
    bool is_backward;
    bool is_thorough;  /* it enters every target of a dispatch, and the copies of a function for other builds */
    bool is_literal;   /* for proofs: a loop may not run at all, and calls may fail */
    bool spans_builds; /* code under an #if may be absent */
    bool is_pending;   /* the command at the start did not block */
    unsigned ignores;  /* enum conduct: it stays out of functions that do nothing else */
    unsigned steps_left;
    const struct activation *within; /* if not NULL, paths end where they leave it */
    const struct location *watched[WALK_WATCHES];

    /* Called for each action but a plain call of the project's own. False ends the path. */
    bool (*visit)(struct walk *walk, struct moment at, const struct action *action, struct path *path);
    /* Optional: the path goes on from a test of a watched location, which showed whether that is null. */
    bool (*test)(struct walk *walk, int watch, bool is_null, struct path *path);
    /* Optional: a path has run off the outermost function. */
    void (*leave)(struct walk *walk, const struct path *path);

    bool has_left;         /* a path ran off an outermost function other than `main` */
    bool has_quit;         /* one ended the program, though nothing had failed */
    bool has_stepped_over; /* a call */
    struct answer is_complete;
};

/* Visitors put a `struct walk` first in a struct of their own. Answers whether all that happens on the paths was
 * visited: unknown if the steps ran out, or code with commands could not be entered. Paths go on past such code,
 * obscured. */
G_GNUC_WARN_UNUSED_RESULT struct answer walk_paths(struct walk *walk);

#endif
