/* The calls of destructors that the syntax tree leaves implicit. */
#ifndef FACTS_CONTROL_DESTRUCTORS_H
#define FACTS_CONTROL_DESTRUCTORS_H

#include "model/project.h"

/* The destructor that the project declares for a local object of a block; NULL for any other node. */
struct symbol *destructor_of(const struct node *declarator);
struct symbol *type_destructor(const struct unit *unit, const struct type *type);

/* A NODE_CALL of it on that object. Its parent is `leaver`, the block or jump whose end brings it about. */
struct node *destructor_call(struct arena *arena, const struct node *declarator, struct node *leaver);

bool call_is_destruction(const struct node *call);

#endif
