/* Names that another build defines differently. Inactive code has no tree, so definitions are read from tokens and
 * have no scope, which can only unsettle a name too many. */
#ifndef FACTS_COVERAGE_RIVALS_H
#define FACTS_COVERAGE_RIVALS_H

#include "model/directive.h"
#include "model/project.h"

/* A macro, constant, enumerator, type or function. */
struct definition {
    const struct token *name;
    struct span body;
    const struct macro *macro; /* if it is one */
    bool is_function;
};

/* The definitions that one unit reads, or would read in another build. Names are interned. */
struct rivalry;
struct rivalry *rivalry_of(struct project *project, const struct unit *unit);

GPtrArray *definitions_named(struct rivalry *rivalry, const char *name); /* struct definition, active or not */
bool definition_is_rival(struct rivalry *rivalry, const struct definition *definition); /* inactive, and different */

bool name_has_rival(struct rivalry *rivalry, const char *name); /* or is a flag's macro, or a default for one */
bool name_varies(struct rivalry *rivalry, const char *name);    /* or its definition depends on such a name */
bool text_varies(struct rivalry *rivalry, struct span text);

/* False under `#if 0` and the like. */
bool branch_is_possible(struct project *project, const struct branch *branch);

/* Whether a skipped stretch is only a header that has been included before. */
bool skip_is_repeat(struct span skipped);

#endif
