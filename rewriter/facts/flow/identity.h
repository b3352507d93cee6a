/* Which kernels a handle may be. */
#ifndef FACTS_FLOW_IDENTITY_H
#define FACTS_FLOW_IDENTITY_H

#include "facts/flow/sites.h"

struct identity {
    GPtrArray *kernels;
    bool is_guessed; /* a name is not known, so every kernel that it could be is listed */
    bool may_be_binary;
    const char *unseen;
    struct span unseen_at;
    const char *missing;
};

struct identity identify_kernel(struct project *project, struct occurrence handle);

#endif
