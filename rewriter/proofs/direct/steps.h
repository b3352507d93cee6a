/* The steps of the proof. One that finds an obstacle leaves it in the slice and returns false. */
#ifndef PROOFS_DIRECT_STEPS_H
#define PROOFS_DIRECT_STEPS_H

#include "facts/control/control.h"
#include "proofs/direct/direct.h"

bool slice_refuse(struct project *project, struct local_slice *slice, const struct node *at, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The local variable that a creation initialises or is assigned to, or NULL. */
struct symbol *handle_of(const struct node *creation);

/* operands.c: follows the sites' setters and commands out to the handle. */
bool find_operands(struct project *project, struct local_slice *slice);

/* mentions.c: accounts for every other place that names the handle. */
bool survey_mentions(struct project *project, struct local_slice *slice);

/* The #pragmas (struct directive) inside a function. */
const GPtrArray *function_pragmas(struct project *project, const struct node *function);

/* bounds.c: the driver checked a transfer against the region, so it must be plain that the check passes. `frame` is
 * that of the slice's function. */
bool transfer_is_inside(struct project *project, const struct local_slice *slice, const struct use *use,
                        const struct frame *frame);

/* The constant that an expression, or an element of an array that never changes, is in every build. */
bool plain_number(struct project *project, const struct frame *frame, const struct node *node, uint64_t *number);
bool plain_element(struct project *project, const struct frame *frame, const struct node *array, unsigned index,
                   uint64_t *number);

/* parent.c: gives `needless`. */
GPtrArray *statements_without_handle(struct project *project, const struct local_slice *slice);

/* unseen_setter.c: a setter that is in no syntax tree and that may set a binding's parameter, or no place. */
struct span unseen_setter(struct project *project, const struct binding *binding);

#endif
