/* The test that a new host statement passes before any rule writes it.
 *
 * The function that it calls can be called there (availability.c). What it names is set and alive there, for every
 * caller and in every build, and no lock parts it from what it belongs to (liveness.c). It cannot block for ever
 * (user_events.c). Parts of an insertion that are left zero are not tested. */
#ifndef PROOFS_INSERTION_INSERTION_H
#define PROOFS_INSERTION_INSERTION_H

#include "facts/places/object.h"

/* Who is made to wait. */
enum stall { STALLS_NOTHING, STALLS_QUEUE, STALLS_HOST };

struct insertion {
    struct moment at; /* it runs just after this node; with `is_before`, just before this statement */
    bool is_before;
    struct moment owner; /* the later call or access that it is there for */

    const char *function;    /* of the C API */
    const struct node *like; /* a known call in the same unit, which shows how the API is reached */

    /* A queue or an SVM pointer. The name may be made up, as by naming.h, and need not be a part of the tree. */
    const struct node *name;
    const struct object *object;
    bool tests_name;    /* it does nothing if that is null */
    struct span extent; /* the statements from `at` on, after which a second call names the same */

    enum stall stall;
    struct moment awaited; /* a command; with no node, only what is on the named queue */
    bool awaits_queue;     /* and all else on its queue */
};

/* Yes, or unknown with the reason. */
struct answer insertion_is_safe(struct project *project, const struct insertion *insertion);

#endif
