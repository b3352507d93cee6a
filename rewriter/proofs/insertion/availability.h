/* Which functions of OpenCL new code may call. */
#ifndef PROOFS_INSERTION_AVAILABILITY_H
#define PROOFS_INSERTION_AVAILABILITY_H

#include "model/project.h"

/* Whether a function of the C API can be called by its plain name where a known call stands. A program that loads
 * OpenCL by itself has only what its loader lists. */
struct answer function_is_available(struct project *project, const char *function, const struct node *like);

/* Whether the calls that came with OpenCL 1.2 are missing from a unit, or avoided by it. */
bool targets_opencl_1_1(struct project *project, const struct unit *unit);

/* Whether a name is spelled, outside comments, in any file of a program that a unit is part of. */
bool program_spells(struct project *project, const struct unit *unit, const char *name);

#endif
