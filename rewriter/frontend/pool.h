/* The worker processes. They start when the first job needs them and stay until pool_stop. */
#ifndef FRONTEND_POOL_H
#define FRONTEND_POOL_H

#include "frontend/job.h"
#include "model/settings.h"

struct task {
    struct job *job;
    GBytes *entry;       /* the answer, which is the caller's to free */
    const char *failure; /* why there is none */
};

/* Runs the tasks, on at most settings->jobs workers at once. */
void pool_run(const GPtrArray *tasks, const struct settings *settings);

const char *pool_program(void); /* the worker's path */
const char *pool_failure(void); /* why no worker can run, or NULL */
void pool_stop(void);

#endif
