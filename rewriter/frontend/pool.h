/* The worker processes. They start when the first job needs them and stay until pool_stop. */
#ifndef FRONTEND_POOL_H
#define FRONTEND_POOL_H

#include "frontend/job.h"

struct task {
    const struct job *job;
    GBytes *answer;      /* the caller's to free */
    const char *failure; /* why there is no answer */
};

/* Runs the tasks, on at most `jobs` workers at once. */
void pool_run(const GPtrArray *tasks, unsigned jobs);

const char *pool_failure(void); /* why no worker can run, or NULL */
void pool_stop(void);

#endif
