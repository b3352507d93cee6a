/* How an object that is known at one moment can be written at another, so that a fix can name it. */
#ifndef PROOFS_ORDERING_SPELLING_H
#define PROOFS_ORDERING_SPELLING_H

#include "facts/places/object.h"

struct spelling {
    const char *text; /* NULL if it cannot be named there */
    const struct type *type;
};

/* In terms of the variables that are in scope just before the statement of `at`. */
struct spelling spell_object(struct project *project, const struct object *object, struct moment at);

/* Any variable in scope, or field of one, that holds a queue. */
struct spelling spell_some_queue(struct project *project, struct moment at);

/* An integer expression of another moment, if it has the same value at `at`. NULL if it cannot be written there. */
const char *spell_integer(struct project *project, struct moment expression, struct moment at);

/* Whether an object is neither created nor assigned after `from` and before `to`; with no node in `to`, ever. */
bool object_stays(struct project *project, const struct object *object, struct moment from, struct moment to);

#endif
