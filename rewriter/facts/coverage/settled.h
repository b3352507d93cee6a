/* What marks.c and settled.c ask of each other. */
#ifndef FACTS_COVERAGE_SETTLED_H
#define FACTS_COVERAGE_SETTLED_H

#include "model/project.h"

/* Takes the value from each constant in the unit's own roots that another build may change. */
void unsettle_constants(struct project *project, struct unit *unit);

struct node *unseen_new(struct project *project, struct unit *unit, struct span at, const char *cause);
void unseen_insert(struct arena *arena, struct node *function, struct node *unseen);

#endif
