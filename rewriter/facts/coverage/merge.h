/* Joins the parse of another build to its unit. */
#ifndef FACTS_COVERAGE_MERGE_H
#define FACTS_COVERAGE_MERGE_H

#include "model/node.h"

/* The build keeps the roots that are new or different. They join the unit's, and name the unit's symbols. */
void merge_build(struct arena *arena, struct unit *unit, struct unit *build);

/* Frees the other roots of a build. */
void build_keep_only(struct unit *build, const GPtrArray *kept);

#endif
