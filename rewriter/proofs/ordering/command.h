/* One call of OpenCL at one moment: its queue, its memory, its event and what it waits for. */
#ifndef PROOFS_ORDERING_COMMAND_H
#define PROOFS_ORDERING_COMMAND_H

#include "facts/places/object.h"

enum queue_order {
    ORDER_IN_ORDER,
    ORDER_UNKNOWN,
    ORDER_OUT_OF_ORDER, /* at least on some path */
};

struct command {
    struct moment at;
    enum call_kind kind;  /* CALL_NONE for an ACTION_FOREIGN */
    struct object *queue; /* NULL if the call enqueues nothing */
    enum queue_order order;
    struct object *memory, *pointer; /* its ROLE_MEMORY and ROLE_POINTER, or NULL */
    struct node *event, *waits;      /* NULL unless given */
    bool is_opaque;                  /* unseen code, which may wait or unmap */
    bool may_block;                  /* the host waits until it is complete */
};

/* Commands compare by pointer. */
struct command *command_at(struct project *project, struct moment call);

enum queue_order order_of_queue(struct project *project, const struct object *queue);

/* As `relate`, but a queue that never leaves the project's code is not one that comes from unseen code. */
enum relation relate_queues(struct project *project, const struct object *a, const struct object *b, bool has_moved);

bool command_is_map(const struct command *command); /* of a buffer, an image or SVM */
bool command_is_unmap(const struct command *command);

/* Whether a wait list, or the event that a host wait is given, may hold the event of an earlier command. */
bool list_may_hold(struct project *project, struct moment list, const struct command *earlier);

#endif
