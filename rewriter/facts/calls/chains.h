/* A node in one chain of calls. Where a frame of facts/flow may serve many calls, an activation serves one. */
#ifndef FACTS_CALLS_CHAINS_H
#define FACTS_CALLS_CHAINS_H

#include "facts/flow/flow.h"

/* Activations compare by pointer. */
struct activation {
    struct frame *frame;
    struct activation *caller; /* NULL where the chain is followed no further */
    struct node *call;         /* in the caller */
    unsigned depth;
};

struct moment {
    struct activation *activation;
    struct node *node;
};

struct activation *activation_of(struct project *project,
                                 struct frame *frame); /* with only the callers that the frame itself fixes */
struct activation *activation_outermost(struct activation *activation);

/* These two give NULL past one round of a recursion, and for a call that lies too deep. The second makes the chain
 * longer at its outer end. */
struct activation *activation_enter(struct project *project, struct moment call, struct frame *frame);
struct activation *activation_called_from(struct project *project, struct activation *activation,
                                          struct occurrence caller);

/* As flow_callees and flow_callers, with the destruction of locals and `delete` too. */
const GPtrArray *callees_at(struct project *project, struct moment call);
const GPtrArray *callers_of(struct project *project, const struct frame *frame);
const GPtrArray *destructors_run_by(struct project *project,
                                    const struct node *node); /* or at the end of a declarator's life */

/* Whether a function is, of its copies for several builds, one that goes with the code around another node. */
bool function_shares_build(const struct node *function, const struct node *other);

/* Whether a call has so many targets, as in a table of tests or of commands, that which follows which is a guess. */
bool is_dispatch(const GPtrArray *callees);

struct moment moment_beside(struct moment moment, const struct node *node); /* in the same activation */
struct moment moment_of_call(struct moment moment);                         /* the call that led to it; or no node */
bool moment_is_within(struct moment moment, const struct node *function);   /* or within a call from it */

/* The moment itself, or the call in an outer activation during which it happens; no node if there is none. */
struct moment moment_seen_from(struct moment moment, const struct activation *activation);

/* Likewise, in the innermost activation during which `other` happens too; the moment itself if there is none. */
struct moment moment_seen_with(struct moment moment, struct moment other);

/* The argument that a parameter, or `this` for NULL, was given; no node if the caller is not known. */
struct moment moment_argument(const struct activation *activation, const struct symbol *parameter);

/* Whether a node lies in a loop of its function, or is reached from more than one place or from a loop. */
bool node_is_in_loop(const struct node *node);
bool runs_once(struct project *project, const struct frame *frame, const struct node *node);

/* Whether the function of an activation, and each that leads to it, is called from at most one place. */
bool is_called_from_one_place(struct project *project, const struct activation *activation);

/* Whether a frame may be run by something other than a call that is seen: a destructor, a callback or a thread. */
bool runs_unseen(struct project *project, const struct frame *frame);

#endif
