/* The worker processes. They start when the first job needs them and stay until pool_stop. */
#ifndef FRONTEND_POOL_H
#define FRONTEND_POOL_H

#include "frontend/job.h"
#include "model/settings.h"

struct task {
    struct job job;
    GBytes *entry;       /* the worker's answer, which is the caller's to free */
    const char *failure; /* why there is none */
    bool has_aborted, has_faulted;
    GBytes *image; /* for the caller */
};

struct pool *pool_new(struct arena *arena, const struct settings *settings);
void pool_add(struct pool *pool, struct task *task);

/* Runs tasks, on at most settings->jobs workers at once, until one is done. NULL when none is left. */
struct task *pool_next(struct pool *pool);

const char *pool_program(void);                    /* the worker's path */
const char *pool_failure(const struct pool *pool); /* why no worker can run, or NULL */
void pool_stop(struct pool *pool);

#endif
