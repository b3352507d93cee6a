/* The variable, field or element that an expression names, as a path from a root.
 *
 * Parameters lead to their arguments, and plain copies to what they copy, so `ctx->queue` in a helper and `app.queue`
 * in its caller are one location. A pointer is not told from what it points at. Locations compare by pointer. */
#ifndef FACTS_PLACES_LOCATION_H
#define FACTS_PLACES_LOCATION_H

#include "facts/calls/chains.h"

enum location_kind {
    LOCATION_VARIABLE, /* symbol, NULL for `this`; with an activation unless it is global */
    LOCATION_FIELD,    /* symbol */
    LOCATION_ELEMENT,  /* index, or `number` if that is NULL */
    LOCATION_COMPUTED, /* the value of a node */
};

struct location {
    enum location_kind kind;
    struct location *parent, *index;
    struct symbol *symbol;
    struct activation *activation;
    struct node *node;
    int64_t number;
};

/* Of an expression or a NODE_VARIABLE; NULL for no node. */
struct location *location_of(struct project *project, struct moment at);

/* Of the pointer that an address was derived from: `p` for `p + 1`, `&p[i]` or a copy of those. */
struct location *location_of_base(struct project *project, struct moment at);

/* What an assignment to an expression, or a declaration, changes: a local is itself, whatever it was copied from. */
struct location *location_written(struct project *project, struct moment at);

bool location_depends_on(const struct location *location, const struct location *part); /* as a prefix or an index */
bool location_is_indexed(const struct location *location); /* by something other than a constant */

/* Whether a field or a global serves as an index in it, which any call may change. */
bool location_has_outside_index(const struct location *location);

/* An integer's one possible value at a moment. */
bool moment_constant(struct project *project, struct moment at, int64_t *value);

/* The expression that a parameter or an unchanging local was given; else the moment itself, without casts. */
struct moment moment_origin(struct project *project, struct moment at);

/* Goes on from there to what made the value: into a function with one `return`, and from a field to its initialiser. */
struct moment moment_source(struct project *project, struct moment at);

/* The operand of a call of the library that only passes on a handle or a pointer, such as `queue()`; else NULL. */
struct node *call_passes_on(const struct node *call);

/* The expression that a node gives a new value: the target of an assignment, a step or a swap; or a NODE_VARIABLE. */
struct node *node_target(const struct node *node);

#endif
