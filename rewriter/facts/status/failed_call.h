/* What a function does after an OpenCL call that makes a handle has failed. The answers hold in every build. */
#ifndef FACTS_STATUS_FAILED_CALL_H
#define FACTS_STATUS_FAILED_CALL_H

#include "model/project.h"

/* A local variable, the calls whose results it holds, and some of its references; both lists are of struct node. */
struct held_handle {
    const struct symbol *variable;
    const GPtrArray *makers, *uses;
};

/* Whether one of the uses may be given the null handle of a call that failed. */
bool failure_may_reach(struct project *project, const struct node *call, const struct held_handle *handle);

/* Proven: the call's status is tested before anything else is done, and an error ends the process. */
bool failure_ends_run(struct project *project, const struct node *call);

/* Proven: a unit's C++ bindings throw. */
bool bindings_throw(const struct unit *unit);

#endif
