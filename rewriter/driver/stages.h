/* The parts of the driver. */
#ifndef DRIVER_STAGES_H
#define DRIVER_STAGES_H

#include "driver/driver.h"
#include "plan/revise.h"

/* What one run's analyses share. */
struct run {
    struct arena *arena;
    const struct settings *settings;
    struct inventory *inventory;
    struct frontend *frontend;
    GPtrArray *loose_ends; /* names of functions */
};

/* One plan's edits, made and checked. */
struct round {
    struct project *project;
    struct plan *plan;
    GHashTable *declined; /* "rule place" -> why: findings that stand alone and whose edits failed */
    GPtrArray *findings, *suppressed;
    GPtrArray *changes;     /* struct file_change */
    struct project *result; /* NULL if there are no changes */
    bool has_failed;        /* something was declined since the rules last ran */
};

struct project *analyse_files(struct run *run, struct arena *arena, struct overlay *overlay);

struct round *new_round(struct project *project);

/* Fills the migration's changes. Gives the last round, which has nothing left to do. */
struct round *run_rounds(struct run *run, struct round *first, struct migration *migration);

void add_late_fixes(struct migration *migration, const struct round *round);
void take_account(struct migration *migration, const struct round *first, const struct round *last);

void run_rules(struct round *round);
void splice_findings(struct round *round);
void check_result(struct round *round);

/* Gives up a finding's edits, and with them whatever it is part of. */
void refuse_finding(struct round *round, const struct finding *finding, struct obstacle obstacle);
const char *why_declined(struct round *round, const struct finding *finding); /* NULL unless its repair has failed */

/* The edits that turn `first`'s before into `second`'s after. */
struct file_change *changes_compose(struct arena *arena, const struct file_change *first,
                                    const struct file_change *second);
struct file_change *change_of(const GPtrArray *changes, const char *path);

/* Where a place in the changed files was before. */
struct span place_before(struct project *original, const GPtrArray *changes, struct span after);

#endif
