/* What a run of the pipeline comes to. */
#ifndef REPORT_MIGRATION_H
#define REPORT_MIGRATION_H

#include "rule.h"

struct migration {
    struct project *project; /* the files as they were */
    struct plan *plan;
    GPtrArray *findings;   /* by place; those with edits are fixed by the changes. No quiet or suppressed ones. */
    GPtrArray *suppressed; /* struct finding */
    GPtrArray *changes;    /* struct file_change, by path */
    unsigned sites_migrated, sites_kept, sites_suppressed;
    unsigned sites_guarded;     /* of those that are migrated, or were views */
    unsigned unproven_accesses; /* left for --accesses=all */
};

#endif
