/* A handle from clm_retain_region is the parent, so each use of it must go with the region's origin. */
#ifndef PROOFS_OFFSETS_DROPPED_H
#define PROOFS_OFFSETS_DROPPED_H

#include "facts/flow/sites.h"

struct dropped_offset {
    const struct node *use;
    const struct symbol *holder; /* NULL where the call's result is used at once */
};

/* The uses (struct dropped_offset) that go without it. */
GPtrArray *dropped_offsets(struct project *project);

#endif
