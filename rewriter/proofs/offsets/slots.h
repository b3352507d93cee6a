/* Setters of offsets that a change to their kernel's parameters has left at the wrong index. */
#ifndef PROOFS_OFFSETS_SLOTS_H
#define PROOFS_OFFSETS_SLOTS_H

#include "facts/flow/sites.h"

struct stray {
    const struct binding *binding;
    const struct kernel *kernel;
    const struct kernel_parameter *buffer; /* the parameter that is set just before it, or NULL */
    bool is_certain;                       /* it belongs at that parameter's offset */
};

const GPtrArray *stray_offsets(struct project *project);

/* Whether a binding sets the same kernel as a stray in one function, so that what it lacks cannot be told yet. */
bool binding_is_among_strays(struct project *project, const struct binding *binding);

#endif
