/* The parts of the insertion test that concern what a new statement names. */
#ifndef PROOFS_INSERTION_LIVENESS_H
#define PROOFS_INSERTION_LIVENESS_H

#include "proofs/insertion/insertion.h"

struct answer name_is_alive(struct project *project, const struct insertion *insertion);

/* Whether it still means the same object at the owner, with no lock taken or given up on the way. Nor may a
 * user event be set there, if the host is made to wait. */
struct answer name_lasts_to_owner(struct project *project, const struct insertion *insertion);

/* Whether nothing in the extent assigns it, frees what holds it, or hides it. */
struct answer name_lasts_through_extent(struct project *project, const struct insertion *insertion);

#endif
