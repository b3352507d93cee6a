/* What orders each unmap before its consumers, and what is mapped when.
 *
 * Each question is a walk of the program's paths, across calls, from one command. The folder reads from the bottom up:
 *
 *     moment.h      a node in one chain of calls
 *     object.h      which queue, buffer or pointer an expression means there
 *     action.h      what a node does that matters to a walk
 *     walk.h        the walk; branch.h and success.h decide which ways it goes
 *     command.h     a command's queue, event and flags; usage.h tells the memory that it touches
 *     completion.h  what is ordered after a command, and when the host knows that it is complete
 *
 * unmaps.c, maps.c, svm.c and distinct.c ask the questions. spelling.h and user_events.h serve the fixes. */
#ifndef PROOFS_ORDERING_ORDER_H
#define PROOFS_ORDERING_ORDER_H

#include "facts/flow/sites.h"
#include "facts/places/object.h"

enum hazard_kind {
    /* The cause is an unmap, and the effect a command that uses its memory. */
    HAZARD_IN_ORDER,   /* only the queue's own order holds the command back */
    HAZARD_SAME_QUEUE, /* the queue is out of order, or not known */
    HAZARD_OTHER_QUEUE,

    /* The cause is a map. */
    HAZARD_STILL_MAPPED,   /* a command uses the memory */
    HAZARD_NEVER_UNMAPPED, /* the effect is where the mapping is lost; no node if there is no one place */
    HAZARD_MAP_PENDING,    /* the host touches the memory before a non-blocking map is complete */
    HAZARD_READ_ONLY,      /* the host writes through it */

    HAZARD_AFTER_UNMAP, /* the host touches a pointer that the cause has unmapped */
    HAZARD_EARLY_FREE,  /* the cause, a command, may still be using SVM that the effect frees */
    HAZARD_OUTSIDE_MAP, /* the host touches coarse-grained SVM, which the cause allocates, while it is not mapped */
};

struct hazard {
    enum hazard_kind kind;
    struct moment cause, effect;
    bool is_certain;        /* else only suspected */
    bool is_outside;        /* the effect is up to a caller that is not seen, so it lies on no path from the cause */
    bool is_sometimes_safe; /* another path has the map, or the unmap, that this one lacks */

    struct activation *owner; /* for a map that is never unmapped: that of the local which keeps the pointer, or NULL */

    /* For an early free. */
    const struct object *queue; /* the cause's */
    bool has_queue_moved;       /* its location may hold another by then */
    struct moment release;      /* where it is released before the free; or no node */
};

/* Fills project->ordering. */
void analyse_ordering(struct project *project);

/* The hazards (struct hazard) of one kind, in the source order of the commands that they were found from. */
const GPtrArray *hazards_of(const struct project *project, enum hazard_kind kind);

/* The early frees (struct hazard) that an unmap of an allocation would bring, if it were put on a queue at a moment. */
GPtrArray *frees_after_unmap(struct project *project, struct moment at, const struct object *queue,
                             const struct object *allocation);

/* Whether a site's slices must stay distinct objects: one is mapped, or written on another queue, while a sibling or
 * the parent may be in use. Gives the reason and appends the places to the chain; NULL if there is no such need. */
const char *needs_distinct_objects(struct project *project, const struct site *site, GPtrArray *chain);

#endif
