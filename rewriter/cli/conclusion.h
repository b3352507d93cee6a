/* All that a run prints and writes, apart from the analyses that led to it, so that it can be stored and used again. */
#ifndef CLI_CONCLUSION_H
#define CLI_CONCLUSION_H

#include "cli/options.h"
#include "report/migration.h"

struct printout {
    GBytes *output, *errors; /* for the two streams */
    enum exit_status status;
};

/* It holds for each action that analyses, so that a write can follow a --check at no cost. */
struct conclusion {
    struct printout printouts[ACTION_CHECK + 1];
    GPtrArray *changes; /* struct file_change, without edits if it was stored */
};

/* What a migration prints under an action. For ACTION_WRITE it speaks as if the changes were written. */
struct printout conclude(const struct options *options, const struct migration *migration, enum run_action action);

#endif
