/* What each CLM_RANGE of a project must say, given the call that it now stands in. */
#ifndef PROOFS_VIEW_RANGES_H
#define PROOFS_VIEW_RANGES_H

#include "model/project.h"
#include "model/token.h"

struct range {
    const struct token *name;
    struct span unit, extent;              /* as they are written */
    const char *right_unit, *right_extent; /* NULL where the written one is right */
    struct obstacle *obstacle;             /* why it cannot be checked or put right; or NULL */
};

/* Those in inactive branches and in macros too. */
GPtrArray *find_ranges(struct project *project);

#endif
