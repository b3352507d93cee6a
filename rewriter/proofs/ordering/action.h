/* What a node does that matters to a walk. Everything else is stepped over. */
#ifndef PROOFS_ORDERING_ACTION_H
#define PROOFS_ORDERING_ACTION_H

#include "facts/places/object.h"

enum action_kind {
    ACTION_NONE,
    ACTION_COMMAND, /* a known call */
    ACTION_FOREIGN, /* a call of unseen code that is given a queue, a buffer or an event; or a rarer command */
    ACTION_POLL,    /* a query of an event's status; the operand is the event */
    ACTION_SIGNAL,  /* a user event is set */
    ACTION_LOCK,    /* a lock is taken or given up */
    ACTION_UNSEEN,  /* code that no parse shows */
    ACTION_CALL,    /* of a function of the project; with an operand, by the driver once that event is complete */
    ACTION_ACCESS,  /* the host touches memory that may be mapped, SVM or behind a buffer; the operand is the pointer */
    ACTION_FREE,    /* what holds a queue is freed or moved from; the operand names it */
    ACTION_ASSIGN,  /* the operand gets a new value */
};

struct action {
    enum action_kind kind;
    struct node *operand;
    bool writes; /* an access surely writes */
    bool frees;
};

struct action action_of(struct project *project, const struct node *node);

bool kind_orders(enum call_kind kind);         /* it maps, unmaps, waits or holds commands back */
bool type_is_ordered(const struct type *type); /* a queue, a buffer or an event */
bool may_be_mapped(struct project *project, const struct node *pointer); /* or SVM */

/* Whether a call is of OpenCL and enqueues something, though the table of known calls has no row for it. */
bool call_is_rare_command(const struct node *call);
bool call_sets_event(const struct node *call);     /* a user event's status */
bool call_takes_callback(const struct node *call); /* which the driver runs once some command has ended */

#endif
