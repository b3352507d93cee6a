/* A launcher sets buffers and numbers with one call, in a loop over a table or a `va_list`. */
#ifndef PROOFS_OFFSETS_LAUNCHER_H
#define PROOFS_OFFSETS_LAUNCHER_H

#include "facts/flow/sites.h"

/* Whether a binding is a launcher's that may set a parameter, and is not shown to be given that one's offset too. */
bool launcher_omits_offset(struct project *project, const struct binding *binding,
                           const struct kernel_parameter *parameter);

#endif
