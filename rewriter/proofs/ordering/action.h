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
    ACTION_CALL,    /* of a function of the project */
    ACTION_ACCESS,  /* the host touches memory that may be mapped or SVM; the operand is the pointer */
    ACTION_ASSIGN,  /* the operand gets a new value */
};

struct action {
    enum action_kind kind;
    struct node *operand;
    bool writes; /* an access surely writes */
};

struct action action_of(struct project *project, const struct node *node);

/* What code may do, by itself or through the functions that it calls. */
enum conduct {
    CONDUCT_COMMANDS = 1,
    CONDUCT_ORDERS = 2, /* maps, unmaps, waits or holds commands back */
    CONDUCT_ACCESSES = 4,
    CONDUCT_STORES = 8, /* assigns a handle or a mapped pointer that outlives it */
};

unsigned conduct_of(struct project *project, const struct node *code);

/* Whether a function spells an unmap or a wait that its tree lacks, which leaves its paths in doubt. */
bool function_is_incomplete(struct project *project, const struct node *function);

/* Whether a call is of OpenCL and enqueues something, though the table of known calls has no row for it. */
bool call_is_rare_command(const struct node *call);

#endif
