/* The other names that a text gives to types, in every #if branch. */
#ifndef PROOFS_ALIGNMENT_ALIASES_H
#define PROOFS_ALIGNMENT_ALIASES_H

#include "model/directive.h"
#include "model/project.h"

/* A #define or typedef. */
struct type_alias {
    const struct token *name;
    struct span body; /* a typedef's holds its name too */
};

const GArray *source_aliases(struct project *project, struct source *source);

/* Whether it stands under a test of its own name, so that an option may replace it. */
bool alias_is_default(const struct type_alias *alias);

/* What a `sizeof` is a multiple of in every build, by all the definitions of its type's name. */
uint32_t multiple_of_rival_sizes(struct project *project, const struct node *size);

#endif
