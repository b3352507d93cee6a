/* What orders each unmap before its consumers, and what is mapped when.
 *
 * Each question is a walk of the program's paths, across calls, from one command. The folder reads from the bottom up:
 *
 *     action.h      what a node does that matters to a walk
 *     walk.h        the walk; branch.h decides which ways it goes
 *     inquiry.h     a walk from one node, in each chain of calls
 *     command.h     a command's queue, event and flags; queues.h knows the queues
 *     usage.h       the memory that a command touches; arguments.h finds a launch's
 *     completion.h  what is ordered after a command, and when the host knows that it is complete
 *     holdups.h     what may keep a command back until the host acts; waiting_kernels.h, what may keep one running
 *
 * searches.h lists the files that ask the questions, and distinct.h asks the plan's. */
#ifndef PROOFS_ORDERING_HAZARD_H
#define PROOFS_ORDERING_HAZARD_H

#include "facts/flow/sites.h"
#include "facts/places/object.h"

enum hazard_kind {
    /* The cause is an unmap, and the effect a command that uses its memory. */
    HAZARD_IN_ORDER,   /* only the queue's own order holds the command back */
    HAZARD_UNFLUSHED,  /* it waits on another queue for the unmap, which may never be sent to the device */
    HAZARD_SAME_QUEUE, /* the queue is out of order, or not known */
    HAZARD_OTHER_QUEUE,
    HAZARD_UNFOLLOWED, /* no effect: the search for such commands ended at `doubt` */

    /* The cause is a map. */
    HAZARD_STILL_MAPPED,   /* a command uses the memory */
    HAZARD_OVERLAP,        /* some of it is mapped again, and both maps write */
    HAZARD_NEVER_UNMAPPED, /* the effect is where the mapping is lost; no node if there is no one place */
    HAZARD_MAP_PENDING,    /* the host touches the memory before a non-blocking map is complete */
    HAZARD_READ_ONLY,      /* the host writes through it */

    HAZARD_AFTER_UNMAP, /* the host touches a pointer that the cause has unmapped */
    HAZARD_EARLY_FREE,  /* the cause, a command, may still be using SVM that the effect frees */
    HAZARD_OUTSIDE_MAP, /* the host touches coarse-grained SVM, which the cause allocates, while it is not mapped */

    /* The effect is the host's use of the memory behind a CL_MEM_USE_HOST_PTR buffer. */
    HAZARD_HOST_PENDING, /* the cause, a command on the buffer, may not be complete */
    HAZARD_HOST_STALE,   /* a read, with no map since the cause wrote the buffer */
    HAZARD_HOST_UNSENT,  /* a write outside a map, or a free, before the cause uses the buffer */
    HAZARD_HOST_GONE,    /* here the cause declares that memory, and the effect is a command after its life has ended */

    /* The cause declares a container of SVM. */
    HAZARD_CONTAINER_MAPPED,   /* a kernel uses it while it is mapped */
    HAZARD_CONTAINER_UNMAPPED, /* the host does while it is not */
    HAZARD_CONTAINER_FREED,    /* the effect, a command, may outlast it */

    /* The cause makes a slice, and the effect made its parent. */
    HAZARD_SLICE_FLAGS, /* no effect if any parent would refuse them */
    HAZARD_SLICE_OF_SLICE,
};

struct hazard {
    enum hazard_kind kind;
    struct moment cause, effect;
    bool is_certain;        /* else only suspected */
    bool is_outside;        /* the effect is up to a caller that is not seen, so it lies on no path from the cause */
    bool is_far_fetched;    /* the effect may well use other memory, so another hazard is the better one to show */
    bool is_sometimes_safe; /* another path has the map, or the unmap, that this one lacks */

    struct doubt doubt;
    struct activation *owner; /* for a map that is never unmapped: that of the local which keeps the pointer, or NULL */

    /* For an early free. */
    const struct object *queue; /* the cause's */
    bool has_queue_moved;       /* its location may hold another by then */
    struct moment release;      /* where it is released before the free; or no node */
};

/* The hazards (struct hazard) of one kind, in the source order of the commands that they were found from.
 * They are searched for when they are first asked for. */
const GPtrArray *hazards_of(struct project *project, enum hazard_kind kind);

/* The early frees (struct hazard) that an unmap of an allocation would bring, if it were put on a queue at a moment.
 * Answers whether those are all. */
G_GNUC_WARN_UNUSED_RESULT struct answer frees_after_unmap(struct project *project, struct moment at,
                                                          const struct object *queue, const struct object *allocation,
                                                          GPtrArray *frees);

#endif
