/* How an object that is known at one moment can be written at another, so that a fix can name it. */
#ifndef PROOFS_INSERTION_NAMING_H
#define PROOFS_INSERTION_NAMING_H

#include "facts/places/object.h"

struct naming {
    const char *text; /* NULL if it cannot be named there */
    const struct type *type;
    const struct node *node; /* made up to stand for the text, so that it can be resolved in any chain of calls */
};

/* In terms of the variables that are in scope just before the statement of `at`. */
struct naming spell_object(struct project *project, const struct object *object, struct moment at);

/* Any variable in scope, or field of one, that holds a queue. */
struct naming spell_some_queue(struct project *project, struct moment at);

/* An integer expression of another moment, if it has the same value at `at`. NULL if it cannot be written there. */
const char *spell_integer(struct project *project, struct moment expression, struct moment at);

#endif
