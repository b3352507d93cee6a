/* What is known of a program's queues: their order, their number and their devices. */
#ifndef PROOFS_ORDERING_QUEUES_H
#define PROOFS_ORDERING_QUEUES_H

#include "facts/places/object.h"

enum queue_order {
    ORDER_IN_ORDER,
    ORDER_UNKNOWN,
    ORDER_OUT_OF_ORDER, /* at least on some path */
};

/* These take the unit of a use, and speak of the programs that it is part of. */
enum queue_order order_of_queue(struct project *project, const struct unit *unit, const struct object *queue);
struct object *default_queue(struct project *project, const struct unit *unit); /* of the C++ bindings */

/* Whether a queue may come from unseen code: a caller, or a library. */
bool has_foreign_queues(struct project *project, const struct unit *unit);

/* Whether it is proven that no context has two queues. */
bool has_one_queue(struct project *project, const struct unit *unit);

/* As `relate`, but a queue that never leaves the project's code is not one that comes from unseen code. */
enum relation relate_queues(struct project *project, const struct object *a, const struct object *b, bool has_moved);

/* A call that makes one of some queues (struct value) in a context of several devices, and not on the device of all the
 * others; else NULL. */
const struct node *queue_on_other_device(struct project *project, const GPtrArray *queues);

#endif
