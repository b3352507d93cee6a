/* The pipeline, from the files as they are to the files as they should be. It writes nothing. */
#ifndef DRIVER_DRIVER_H
#define DRIVER_DRIVER_H

#include "rule.h"

struct file_change {
    struct source *before; /* is_new if the file is to be created */
    struct source *after;
    GPtrArray *edits; /* settled, in `before` */
};

struct migration {
    struct project *project; /* the files as they were */
    struct plan *plan;
    GPtrArray *findings;   /* by place; those with edits are fixed by the changes. No quiet or suppressed ones. */
    GPtrArray *suppressed; /* struct finding */
    GPtrArray *changes;    /* struct file_change, by path */
    unsigned sites_migrated, sites_kept, sites_suppressed;
};

/* NULL if nothing could be parsed; frontend_failure says why. */
struct migration *migrate(struct arena *arena, const struct settings *settings);

/* The facts alone, for `clmigrate abi`. */
struct project *analyse_tree(struct arena *arena, const struct settings *settings);

#endif
