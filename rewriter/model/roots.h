/* Trees are most of a project's memory, and many turn out to be copies. So each root can be freed by itself. */
#ifndef MODEL_ROOTS_H
#define MODEL_ROOTS_H

#include "model/tree.h"

/* Moves each root of a unit into memory of its own, which otherwise ends with the arena. */
void roots_adopt(struct arena *arena, struct unit *unit);

/* Takes a set of roots out of a unit, with the symbols that they define and their NODE_UNSEENs, and frees them. */
void roots_drop(struct unit *unit, GHashTable *dropped);

/* Notes that another unit holds the function that stands there. */
void unit_omit(struct arena *arena, struct unit *unit, struct span text);

#endif
