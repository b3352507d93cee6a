/* Keeps some of a unit's spare functions, which were read into memory that is about to go. */
#ifndef FRONTEND_PRUNING_H
#define FRONTEND_PRUNING_H

#include "model/tree.h"

/* `spares` are roots of the unit. Those whose expansion is in the span table `needed`, and those that they name, are
 * copied into the arena. The others leave the unit with their symbols, and their text is listed as omitted. */
void prune_spares(struct arena *arena, struct unit *unit, const GPtrArray *spares, GHashTable *needed);

void unit_omit(struct arena *arena, struct unit *unit, struct span text);

#endif
