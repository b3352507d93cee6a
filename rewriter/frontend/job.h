/* What a worker is asked to do, and how messages travel between it and the tool. */
#ifndef FRONTEND_JOB_H
#define FRONTEND_JOB_H

#include "model/tree.h"

struct job {
    const char *root; /* files below it are the project's */
    enum language language;
    GPtrArray *flags;
    struct source *source;
    GPtrArray *texts; /* struct source: those that the disk does not hold as they are; `source` first */
};

GBytes *job_encode(const struct job *job);
struct job *job_decode(struct arena *arena, GBytes *bytes);

struct unit *unit_new(struct arena *arena, struct source *source, enum language language); /* an empty one */

/* These block. They fail when the other side is gone. */
bool message_send(int socket, GBytes *message);
GBytes *message_receive(int socket);

#endif
