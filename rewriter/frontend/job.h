/* What a worker is asked to do, and how messages travel between it and the tool. */
#ifndef FRONTEND_JOB_H
#define FRONTEND_JOB_H

#include "model/tree.h"

/* With NAME"PATH after it: the file that an #include of that name means, if the compiler finds none. */
#define ALIAS_FLAG "--alias="

struct job {
    const char *root;   /* files below it are the project's */
    const char *folder; /* for precompiled headers, or "" */
    enum language language;
    GPtrArray *flags;
    struct source *source;
    GPtrArray *extras;   /* struct source: texts that are on no disk. In a worker, all texts: `source` first */
    GHashTable *changes; /* path -> struct source: the overlay's. Empty in a worker */
};

struct source *job_text(const struct job *job, const char *path); /* NULL if the disk has it as it is */

/* The environment's lists of include folders; ends with NULL. */
extern const char *const search_variables[];

/* A text that changes when the compiler would look for system headers in other folders. */
const char *search_conditions(struct arena *arena);

GBytes *job_encode(const struct job *job);
struct job *job_decode(struct arena *arena, GBytes *bytes);

struct unit *unit_new(struct arena *arena, struct source *source, enum language language); /* an empty one */

/* These block. They fail when the other side is gone. */
bool message_send(int socket, GBytes *message);
GBytes *message_receive(int socket);

#endif
