/* Messages gathered by cause, for the formats that people read. */
#ifndef REPORT_ENTRIES_H
#define REPORT_ENTRIES_H

#include "report/report.h"

struct report_entry {
    const struct message *message;
    GPtrArray *repeats;   /* struct message: the same thing, said of other places */
    GPtrArray *mechanics; /* struct message: the edits that follow from a group's change, if this is its first site's */
};

/* By place. Unless `folds`, each message is an entry by itself. */
GPtrArray *outcome_entries(const struct outcome *outcome, bool folds);

/* "12 kernel-offset, 3 vector-access": how many messages each rule has, most first. */
const char *count_by_rule(struct arena *arena, const GPtrArray *messages, const char *separator);

#endif
