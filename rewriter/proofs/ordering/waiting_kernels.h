/* Kernels that cannot end until the host does something more: it writes to SVM that they poll, serves a host pipe, or
 * launches the kernel at a pipe's other end. */
#ifndef PROOFS_ORDERING_WAITING_KERNELS_H
#define PROOFS_ORDERING_WAITING_KERNELS_H

#include "proofs/ordering/command.h"

/* Whether no such kernel can keep a command from completing at a call or an access; or, with `or_its_queue`, anything
 * else on its queue. Yes, or unknown at the launch. */
struct answer no_kernel_holds(struct project *project, struct moment at, const struct command *awaited,
                              bool or_its_queue);

#endif
