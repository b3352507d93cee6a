/* CL_DEVICE_MEM_BASE_ADDR_ALIGN is a number of bits. */
#ifndef PROOFS_ORDERING_BASE_ALIGNMENT_H
#define PROOFS_ORDERING_BASE_ALIGNMENT_H

#include "model/project.h"

/* If a call asks for it, and the answer is used to round or test a size and nowhere divided by 8: that use. Else NULL.
 */
const struct node *alignment_taken_for_bytes(struct project *project, const struct node *call);

#endif
