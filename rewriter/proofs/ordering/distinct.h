/* Whether slices of one parent may be in use at once in a way that only distinct objects allow.
 *
 * A map of any part counts for the whole buffer, and OpenCL lets several queues write one allocation only through
 * disjoint sub-buffers. A slice that has become its parent with an offset loses both. */
#ifndef PROOFS_ORDERING_DISTINCT_H
#define PROOFS_ORDERING_DISTINCT_H

#include "facts/flow/sites.h"

enum concurrency {
    CONCURRENCY_NONE,     /* proven: any form will do */
    CONCURRENCY_POSSIBLE, /* threads, queues of one device, a map beside a use, or unknown: keep real sub-buffers
                            wherever the driver gives them */
    CONCURRENCY_DEVICES,  /* each device has a copy of the parent, so a view would lose writes */
};

/* Unless it is none, `*why` receives the reason, with a chain of its own. */
enum concurrency concurrency_of(struct project *project, const struct site *site, struct obstacle **why);

#endif
