/* Writes OpenCL calls as the code around them does: in the C API or the C++ bindings, and for OpenCL 1.1 or later. */
#ifndef RULES_ORDER_DIALECT_H
#define RULES_ORDER_DIALECT_H

#include "proofs/ordering/spelling.h"
#include "rule.h"

/* A queue as a call names it. `text` is NULL if it cannot be named. */
struct queue_text {
    const char *text; /* for the bindings, all that stands before a method's name: "queue." */
    bool is_binding;
};

struct queue_text queue_of_call(struct pass *pass, struct moment call);
struct queue_text queue_of_spelling(struct arena *arena, struct spelling spelling);

/* `function(queue, arguments)` or `queue.method(arguments)`; the arguments may be "". */
const char *queue_call(struct arena *arena, struct queue_text queue, const char *function, const char *method,
                       const char *arguments);

/* Whether the calls that came with OpenCL 1.2 are missing from a unit, or avoided by it. */
bool targets_opencl_1_1(struct project *project, const struct unit *unit);

const char *null_pointer(const struct node *beside); /* NULL or nullptr */

/* Whether a node is written out in plain text or in a macro's argument, so that it can be copied or replaced. */
bool is_spelled_out(const struct node *node);

/* A call as a statement, inside the checking macro or function that the nearest OpenCL call to `beside` is given to. */
const char *checked_like_neighbours(struct arena *arena, const struct node *beside, const char *call);

#endif
