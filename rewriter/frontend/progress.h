/* One line of progress on a terminal, shown once a run has taken a second. */
#ifndef FRONTEND_PROGRESS_H
#define FRONTEND_PROGRESS_H

#include "model/settings.h"

struct progress {
    int64_t next_draw; /* 0 when no progress is wanted */
    bool is_drawn;
};

/* Starts the clock. Unless the settings ask for progress, the others do nothing. */
struct progress progress_start(const struct settings *settings);

/* "parsing 12/40 src/blur.c". It may be called as often as is convenient. */
void progress_update(struct progress *progress, const char *activity, unsigned done, unsigned total, const char *name);

/* Takes the line away, before anything else is printed. */
void progress_clear(struct progress *progress);

#endif
