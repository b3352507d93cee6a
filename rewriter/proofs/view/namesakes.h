/* At run time the twins know a kernel by its name and its number of arguments, and would take another for it. */
#ifndef PROOFS_VIEW_NAMESAKES_H
#define PROOFS_VIEW_NAMESAKES_H

#include "model/kernel.h"
#include "model/project.h"

/* A kernel of the same name that is put together at run time, so that its parameters are not known; or NULL. */
struct obstacle *find_namesake(struct project *project, const struct kernel *kernel);

#endif
