/* Mistakes with SVM pointers that do not depend on the order of commands. */
#ifndef PROOFS_ORDERING_SVM_USES_H
#define PROOFS_ORDERING_SVM_USES_H

#include "facts/flow/flow.h"

/* How a call of clSetKernelArg passes SVM to a parameter that is a pointer. */
enum form_of_mistake {
    MISTAKE_NONE,
    MISTAKE_SUSPECTED, /* by address, to a parameter that is not known and may want the address as a number */
    MISTAKE_BY_ADDRESS,
    MISTAKE_BY_VALUE,
};

enum form_of_mistake mistake_in(struct project *project, const struct frame *frame, const struct node *call);

/* Whether the result of a call of clSVMAlloc is tested anywhere, or leaves the project. Where is not judged. */
struct answer allocation_is_tested(struct project *project, const struct node *call);

#endif
