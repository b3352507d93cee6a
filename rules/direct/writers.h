/* The pieces of code that the rules of this folder write. Those that may fail return NULL, or a clause that says why.
 */
#ifndef DIRECT_WRITERS_H
#define DIRECT_WRITERS_H

#include "proofs/direct/direct.h"
#include "rule.h"

/* offset_setter.c: the slot of the offset that goes with a binding; -1, with `*why`, unless all its kernels agree. */
int offset_slot_of(const struct plan *plan, const struct binding *binding, const char **why);

/* Sets the slot to a variable, or to 0 if that is NULL, beside the setter of its buffer. */
const char *write_offset_setter(struct pass *pass, struct finding *finding, const struct setter *setter, int slot,
                                const char *variable);

/* Equal for the setters that one piece of text serves: a header is seen once from each includer, a function once for
 * each frame, and a macro may expand its argument twice. */
char *setter_identity(struct arena *arena, const struct setter *setter, int slot);

/* transfer_offset.c: adds a variable to the offset of a command or a library's call. */
const char *write_transfer_offset(struct pass *pass, struct finding *finding, const struct operand *operand,
                                  const char *variable);

/* region_check.c: puts the check in a creation's place, and defines it above unless that is done. `copies` is a table
 * that remembers where; give it the creations of a file in their order. */
void write_region_check(struct finding *finding, const struct local_slice *slice, const struct node *creation,
                        GHashTable *copies);

#endif
