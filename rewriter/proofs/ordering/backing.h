/* The host memory behind CL_MEM_USE_HOST_PTR buffers. facts/flow does not follow plain arrays, so it is known by the
 * variables and fields that it is named through. */
#ifndef PROOFS_ORDERING_BACKING_H
#define PROOFS_ORDERING_BACKING_H

#include "facts/places/object.h"

/* Whether a pointer, an array or a container is worth a look: its location tells whether it is such memory. */
bool may_back_buffer(struct project *project, const struct node *pointer);

#endif
