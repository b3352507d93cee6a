/* What a launch's kernel was last given. */
#ifndef PROOFS_ORDERING_ARGUMENTS_H
#define PROOFS_ORDERING_ARGUMENTS_H

#include "facts/places/object.h"

enum { ANY_INDEX = 63 }; /* stands for an index that is not known, or too large to keep apart */

/* The buffer or the SVM that an argument is; NULL if its type shows that it is neither. */
struct object *object_given(struct project *project, struct moment argument);

/* Fills in how the argument at each index is related to some memory. Where the search for the last setter is cut short,
 * every setter of the kernel counts. `has_moved` is as for `relate`. */
void relate_arguments(struct project *project, struct moment launch, const struct object *memory, bool has_moved,
                      enum relation relations[ANY_INDEX + 1]);

/* Whether two objects are one variable, or one field of records that are kept alike; and whether a launch was last
 * given something so named. These only choose what a message shows. */
bool objects_are_named_alike(const struct object *a, const struct object *b);
bool arguments_name(struct project *project, struct moment launch, const struct object *memory);

#endif
