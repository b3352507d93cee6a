/* Writes OpenCL calls as the code around them does: in the C API or the C++ bindings, and for OpenCL 1.1 or later. */
#ifndef RULES_ORDER_DIALECT_H
#define RULES_ORDER_DIALECT_H

#include "edit/spelling.h"
#include "proofs/insertion/naming.h"
#include "rule.h"

/* A queue as a call names it. `text` is NULL if it cannot be named. */
struct queue_text {
    const char *text; /* for the bindings, all that stands before a method's name: "queue." */
    bool is_binding;
};

struct queue_text queue_of_call(struct pass *pass, struct moment call);
struct queue_text queue_of_spelling(struct arena *arena, struct naming spelling);

/* `function(queue, arguments)` or `queue.method(arguments)`; the arguments may be "". */
const char *queue_call(struct arena *arena, struct queue_text queue, const char *function, const char *method,
                       const char *arguments);

const char *null_pointer(const struct node *beside); /* NULL or nullptr */

/* A call as a statement, inside the checking macro or function that the nearest OpenCL call to `beside` is given to. */
const char *checked_like_neighbours(struct project *project, const struct node *beside, const char *call);

#endif
