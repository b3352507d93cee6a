/* The control-flow graph of one function, and questions about its paths.
 *
 * Every node that is evaluated has one point, which stands for the moment when it is complete: operands come first,
 * left to right, and an assignment's value before its target. So the questions take nodes, of any kind. Branches that
 * a constant rules out are not reachable, a call that never returns ends its path, and inside `try` every call may
 * lead to the handlers. Of destructors, only those of the project's own that end a local's life have points. The graph
 * stands for every build: a path may go around the statements under an #if or under an inactive `if`, and enter or
 * leave at a NODE_UNSEEN. */
#ifndef FACTS_CONTROL_CONTROL_H
#define FACTS_CONTROL_CONTROL_H

#include "model/project.h"

enum point_kind {
    POINT_NODE,    /* the node is complete; for a jump, it is about to be taken */
    POINT_TRUE,    /* the node, a condition without its ! && || and parentheses, held */
    POINT_FALSE,   /* it did not */
    POINT_DESTROY, /* a local is destroyed; the node is a NODE_CALL that is made up for it, and is no one's child */
    POINT_JOIN,    /* paths meet or part; no node */
};

struct edge {
    struct point *point;
    struct edge *other;
    bool is_other_build; /* around code under an #if, or a jump in a NODE_UNSEEN */
};

struct point {
    enum point_kind kind : 8;
    bool is_handler;   /* where exceptions are caught */
    bool is_reachable; /* from the entry */
    unsigned index;    /* in control->points */
    struct node *node;
    struct edge *next, *previous;
    struct point *first_round; /* just before a `for` loop's first test: the start of its body */
};

struct control {
    struct node *function;
    GPtrArray *points;
    struct point *entry;
    struct point *exit;      /* the function returns */
    struct point *abandoned; /* the program ends, or an exception leaves the function */
    GHashTable *by_node;
    struct dominance *dominance; /* filled on demand */
    struct arena *arena;
};

/* Of a NODE_FUNCTION; built once. */
const struct control *control_of(struct project *project, const struct node *function);

struct point *control_point(const struct control *control, const struct node *node); /* NULL if it is not evaluated */

/* Whether a call never returns: it is declared so, or no definition of it has a path to its end. */
bool call_never_returns(struct project *project, const struct node *call);

/* Whether some path from the entry completes a node. False for a statement that always jumps away or aborts. */
bool control_completes(const struct control *control, const struct node *node);

/* Whether a path leads from just after `from` to `to` without passing any of `avoided` (struct node; may be NULL).
 * A NULL `from` is the entry, and a NULL `to` is a return. From a node to itself means that it may repeat. */
bool control_reaches(const struct control *control, const struct node *from, const struct node *to,
                     const GPtrArray *avoided);

/* Whether every path from the entry to `later` passes `earlier`. */
bool control_dominates(const struct control *control, const struct node *earlier, const struct node *later);

/* Whether every path from `from` to a return passes `later`. Paths that are abandoned do not count. */
bool control_always_follows(const struct control *control, const struct node *from, const struct node *later);

enum direction { FORWARD, BACKWARD };

/* Visits each point that lies after a node, or before it, once. It goes past those for which `visit` returns true. */
void control_walk(const struct control *control, const struct node *from, enum direction direction,
                  bool (*visit)(const struct point *point, void *context), void *context);

#endif
