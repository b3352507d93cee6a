/* The versions of OpenCL C that generated code must suit. The answers hold for the whole project, so that texts which
 * are copies of each other, or are joined, get the same code. */
#ifndef PROOFS_ALIGNMENT_VERSIONS_H
#define PROOFS_ALIGNMENT_VERSIONS_H

#include "model/project.h"

bool links_programs(const struct project *project);

/* PoCL 3.1 has no global vloadN after OpenCL C 1.2. */
bool avoids_vload(struct project *project);

#endif
