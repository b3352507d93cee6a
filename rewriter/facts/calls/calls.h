/* Who calls a function, and what its parameters are given. chains.h follows one chain of calls at a time. */
#ifndef FACTS_CALLS_CALLS_H
#define FACTS_CALLS_CALLS_H

#include "facts/flow/flow.h"

/* From a parameter's NODE_VARIABLE to the argument that a call gives it, and back. NULL if there is none, or if the
 * call runs the function in some other way, as std::function and pthread_create do, which may shift the arguments. */
struct node *call_argument_for(const struct node *call, const struct node *parameter);
struct node *call_parameter_for(const struct node *call, const struct node *function, const struct node *argument);

/* A parameter's argument, if the frame surely has one call; else no node. */
struct occurrence frame_argument(struct project *project, const struct frame *frame, const struct node *parameter);

/* A set of the given nodes, and of every call and NODE_UNSEEN that may run one of them. */
GHashTable *calls_leading_to(struct project *project, const GPtrArray *nodes);

/* Whether link_callers lists every call of a NODE_FUNCTION, in every build. It is never no. */
struct answer callers_are_seen(struct project *project, const struct node *function);

/* Whether a NODE_FUNCTION can run. Unknown if only code outside the parsed files, or in another build, could call it.
 */
struct answer function_is_reachable(struct project *project, const struct node *function);

/* Whether a node may run on a thread that the program starts, or in an OpenMP region. Unknown if a function on the way
 * to it is handed to code whose source is not seen. */
struct answer node_runs_on_thread(struct project *project, const struct frame *frame, const struct node *node);

/* Likewise, for a call that runs a function of the project: whether it does so on another thread. */
struct answer call_starts_thread(struct project *project, const struct node *call);

/* Whether a call makes a smart pointer, which keeps the function that it is given until its last owner ends. */
bool call_stores_deleter(const struct node *call);

#endif
