/* Whether the code around a call only checks its status, so that it can be written again, or left out. */
#ifndef FACTS_STATUS_QUIET_H
#define FACTS_STATUS_QUIET_H

#include "model/project.h"

/* Proven: when `subject` has the value `success`, the siblings from `first` to `last` print, count and change nothing,
 * but may store that status. Only a function's body may jump away. The subject is a call among them, whose own effects
 * are left aside, or a name of a variable. */
bool is_quiet_on_success(struct project *project, const struct node *first, const struct node *last,
                         const struct node *subject, int64_t success);

#endif
