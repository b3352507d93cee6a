/* Keeps some of a unit's spare functions. */
#ifndef FRONTEND_PRUNING_H
#define FRONTEND_PRUNING_H

#include "model/tree.h"

/* `spares` are roots of the unit. Those whose expansion is in the span table `needed` stay, and those that they name.
 * The others leave the unit with their symbols, and their text is listed as omitted. */
void prune_spares(struct arena *arena, struct unit *unit, const GPtrArray *spares, GHashTable *needed);

#endif
