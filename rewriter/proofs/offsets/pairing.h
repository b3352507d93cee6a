/* Which setters of a buffer are accompanied by a setter of its offset, in code that has offsets already. */
#ifndef PROOFS_OFFSETS_PAIRING_H
#define PROOFS_OFFSETS_PAIRING_H

#include "facts/calls/calls.h"
#include "facts/flow/sites.h"

/* Whether a node is a launch, a setter or the release of a buffer, or a call that may lead to one. */
bool node_may_launch(struct project *project, const struct node *node);
bool node_may_set(struct project *project, const struct node *node);
bool node_may_release(struct project *project, const struct node *node);

/* A binding's call as its launch sees it: the call of the outermost function around it that launches nothing. */
struct node *binding_place(struct project *project, const struct binding *binding);

/* Whether what a binding gives may be a 64-bit integer. */
bool binding_may_be_offset(struct project *project, const struct binding *binding);

bool is_retained_region(const struct node *value); /* a call of clm_retain_region */

/* What the kernel's offset holds after a setter of its buffer. */
enum pairing {
    PAIRING_NONE,     /* nothing, or what went with an earlier buffer; also where there is no offset yet */
    PAIRING_DOUBTFUL, /* what was set for an earlier launch, which may or may not be meant */
    PAIRING_KEPT,     /* what the program has set once, for several buffers or launches */
    PAIRING_BESIDE,   /* what is set with this buffer */
};

enum pairing pairing_of(struct project *project, const struct binding *binding);

/* The one setter of the offset, if it follows this binding and serves no other; else NULL. */
const struct binding *pairing_own_offset(struct project *project, const struct binding *binding);

/* Whether the program gives a parameter offsets that are neither 0 nor the origin of a checked region. */
bool pairing_has_own_offsets(struct project *project, const struct kernel_parameter *parameter);

/* A setter that counts on an offset other than 0 staying as it was set, and that `binding` may run before; or NULL. */
const struct binding *pairing_dependent(struct project *project, const struct binding *binding,
                                        const struct kernel_parameter *parameter);

/* Whether a view that is given here would replace an offset that the program sets itself, or have its own replaced. */
bool offset_is_set_by_hand(struct project *project, const struct binding *binding);

#endif
