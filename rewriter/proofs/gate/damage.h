/* Files of the project that cannot be trusted at all. */
#ifndef PROOFS_GATE_DAMAGE_H
#define PROOFS_GATE_DAMAGE_H

#include "facts/flow/groups.h"

/* Each gives struct input_fault. */
const GPtrArray *unusable_texts(struct project *project);   /* they cannot be read, or the parser gave up */
const GPtrArray *conflicted_files(struct project *project); /* they hold the markers of a merge conflict */

/* Why a group has a part in such a file, or NULL. */
struct obstacle *damage_to_group(struct project *project, const struct group *group);

#endif
