/* What orders each unmap before its consumers, and what is mapped when. */
#ifndef ANALYSIS_ORDER_H
#define ANALYSIS_ORDER_H

#include "analysis/flow/sites.h"

/* Fills project->ordering. */
void analyse_ordering(struct project *project);

/* Whether a site's slices must stay distinct objects: one is mapped, or written on another queue, while a sibling or
 * the parent may be in use. Gives the reason and appends the places to the chain; NULL if there is no such need. */
const char *needs_distinct_objects(struct project *project, const struct site *site, GPtrArray *chain);

#endif
