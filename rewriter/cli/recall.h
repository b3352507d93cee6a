/* Stores a run's conclusion, and gives it to a later run only if that would come to the same.
 *
 * The key is the program, the options and the configuration. With the conclusion goes all that the run learnt of the
 * disk, which is checked anew: the scan's answers, each file that was read or missed, and what the parses depend on.
 * No other way to the disk is open to an analysis; tests/layout sees to that. */
#ifndef CLI_RECALL_H
#define CLI_RECALL_H

#include "cli/conclusion.h"
#include "scan/scan.h"

/* Whether to use the other two at all. */
bool recall_applies(const struct options *options, const struct inventory *inventory);

/* NULL if there is none, or anything has changed that it may depend on. */
struct conclusion *recall(const struct options *options, struct inventory *inventory, struct frontend *frontend);

void recall_store(const struct options *options, const struct project *project, const struct conclusion *conclusion);

#endif
