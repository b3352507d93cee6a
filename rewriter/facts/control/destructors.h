/* The calls of destructors that the syntax tree leaves implicit. */
#ifndef FACTS_CONTROL_DESTRUCTORS_H
#define FACTS_CONTROL_DESTRUCTORS_H

#include "model/project.h"

/* The destructor that the project declares for a type, or NULL. */
struct symbol *type_destructor(const struct unit *unit, const struct type *type);

/* The project's destructors (struct symbol) that the end of a block's local runs: its own, then those of its members,
 * its bases and what a std::unique_ptr in it holds. An array, a sequence that only grows, and a std::shared_ptr that is
 * never copied count as one of their objects. NULL if there is none, and for any other node. */
const GPtrArray *destructors_of(struct project *project, const struct node *declarator);

/* A NODE_CALL of each. Their parent is `leaver`, the block or jump whose end brings them about. */
GPtrArray *destructor_calls(struct project *project, const struct node *declarator, struct node *leaver);

/* Whether a local is returned, moved, swapped or released, so that what it holds may outlive it. */
bool local_is_given_away(struct project *project, const struct symbol *local);

/* Whether a call destroys such a local, or a part of one. */
bool destroys_given_away(struct project *project, const struct node *call);

bool call_is_destruction(const struct node *call);

#endif
