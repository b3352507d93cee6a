/* One call of OpenCL at one moment: its queue, its memory, its event and what it waits for. */
#ifndef PROOFS_ORDERING_COMMAND_H
#define PROOFS_ORDERING_COMMAND_H

#include "proofs/ordering/queues.h"

struct command {
    struct moment at;
    enum call_kind kind;  /* CALL_NONE for an ACTION_FOREIGN */
    struct object *queue; /* NULL if the call enqueues nothing */
    enum queue_order order;
    struct object *memory, *pointer; /* its ROLE_MEMORY and ROLE_POINTER, or NULL */
    struct node *event, *waits;      /* NULL unless given */
    bool is_opaque;                  /* unseen code, which may wait or unmap */
    bool blocks;                     /* the host waits until it is complete */
    bool may_block;                  /* also if that is decided at run time */
};

/* The known calls of one kind (struct moment): in source order, once for each frame. */
const GPtrArray *moments_of_kind(struct project *project, enum call_kind kind);

/* Commands compare by pointer. */
struct command *command_at(struct project *project, struct moment call);

bool kind_maps(enum call_kind kind); /* of a buffer, an image or SVM */
bool command_is_unmap(const struct command *command);

/* Whether a wait list, or the event that a host wait is given, may hold the event of an earlier command. */
bool list_may_hold(struct project *project, struct moment list, const struct command *earlier);
bool list_is_known(struct project *project, struct moment list); /* all its events are made in sight */

#endif
