/* The signature gate: a kernel gets offsets only if all who depend on its signature can be brought along.
 *
 * Much of what it finds is a guess from text, which is enough to stop an edit. Whatever lies in a file that the
 * configuration vouches for is left out. Answers are found on demand, and kept in the project. */
#ifndef PROOFS_GATE_GATE_H
#define PROOFS_GATE_GATE_H

#include "facts/flow/sites.h"

/* All that stands against a new offset for a parameter (struct obstacle), in its own kernel; empty if nothing does.
 * Those tied to it must be asked too. */
const GPtrArray *gate_obstacles(struct project *project, const struct kernel_parameter *parameter);

/* Why only a twin, which looks at the kernel at run time, can set a new offset for a setter: a clause, or NULL. */
const char *gate_need_of_twin(struct project *project, const struct binding *binding);

/* The macro that gives a declaration to a kernel and to a helper too, if the kernel's list can spell out its text in
 * its place; else NULL. */
const struct macro *gate_macro_to_write_out(struct project *project, const struct node *declaration);

/* What stands for all the exits that a handle reaches only through merged memory, as none can be named truly. */
struct obstacle *gate_merged_doubt(struct project *project, struct span at, const char *subject);

/* Whether a NODE_FUNCTION compares anything with CL_INVALID_ARG_INDEX, as one that probes for an argument does. */
bool expects_bad_index(struct project *project, const struct node *function);

/* Why a kernel has no room for this many more offsets, or NULL. */
struct obstacle *gate_lack_of_room(struct project *project, const struct kernel *kernel, unsigned offsets);

/* Whether one host sets the arguments of two kernels alike: they have the same parameters but for offsets, or one is in
 * a file and the other in its copy in a host. Other namesakes are different kernels. */
bool kernels_should_agree(const struct kernel *a, const struct kernel *b);

/* Where files that cannot be rewritten may launch a kernel (struct obstacle), one place in each. */
const GPtrArray *gate_other_hosts(struct project *project, const struct kernel *kernel);

/* The names (struct span) of the kernels that such files spell in their own strings. */
GPtrArray *gate_foreign_kernels(struct project *project);

/* Whether the configuration asks for a parameter's offset. Its other hosts are then the user's to bring along. */
bool offset_is_forced(const struct settings *settings, const struct kernel_parameter *parameter);

#endif
