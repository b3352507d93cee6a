/* Runs a statement in the mind, in a world where creating and releasing a slice do nothing and always succeed.
 * A statement that then does nothing, such as the check of a creation, can go. */
#ifndef DIRECT_REHEARSAL_H
#define DIRECT_REHEARSAL_H

#include "direct/slice.h"

enum knowledge { KNOWN_NOT, KNOWN_NUMBER, KNOWN_HANDLE, KNOWN_HANDLE_OR_NULL, KNOWN_HANDLE_ADDRESS };

struct known {
    enum knowledge kind;
    int64_t number;
    struct slice *because; /* whose creation or release it comes from; NULL if the program as it stays shows it */
};

/* What a variable or field holds. Later facts override earlier ones. */
struct fact {
    const struct node *place; /* an lvalue or a NODE_VARIABLE */
    struct known value;
};

/* A status that the statement sets to CL_SUCCESS, and that someone may still read. */
struct store {
    const struct node *place, *node;
    bool is_conditional;
    bool is_pointer; /* `place` points at the status, or is null */
};

enum outcome { OUTCOME_NOTHING, OUTCOME_LEAVES, OUTCOME_EFFECT };

struct rehearsal {
    const GPtrArray *slices;
    GArray *facts, *stores;      /* added to */
    struct slice *slice;         /* one that the statement has to do with, or NULL */
    const struct node *recovery; /* a branch that carries on after a failed creation, or NULL */
};

enum outcome rehearse(struct rehearsal *rehearsal, struct statement statement);

/* The same for one expression or NODE_VARIABLE of a statement. */
enum outcome rehearse_part(struct rehearsal *rehearsal, struct statement statement, const struct node *node);

/* Whether the condition of an `if` now always holds. */
bool rehearse_condition(struct rehearsal *rehearsal, struct statement statement);

bool places_alike(const struct node *a, const struct node *b);

#endif
