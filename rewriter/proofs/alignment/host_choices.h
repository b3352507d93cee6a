/* What the hosts leave open until the program runs. */
#ifndef PROOFS_ALIGNMENT_HOST_CHOICES_H
#define PROOFS_ALIGNMENT_HOST_CHOICES_H

#include "proofs/alignment/aliases.h"

/* Of the least known options that any build is given. */
enum build_knowledge {
    OPTIONS_WRITTEN_OUT,
    OPTIONS_PUT_TOGETHER, /* from the project's strings and from numbers */
    OPTIONS_UNSEEN,       /* they may hold any text; or no build is seen */
};

struct host_choices {
    enum build_knowledge options;
    GHashTable *formatted; /* interned: the names of -DT=%s and its kin */
    GPtrArray *replaced;   /* char *: the texts that they search for */
};

const struct host_choices *host_choices(struct project *project);

/* Whether a build may give a value that no parse shows: to an interned name that a parse has a -D for; to one that
 * the text defines under `#ifndef`. The configuration settles either. */
bool option_is_open(struct project *project, const char *name);
bool default_is_open(struct project *project, const struct type_alias *alias);

#endif
