/* Precompiled headers for C++. Nearly all the time of a parse goes into the standard library and the OpenCL bindings,
 * so these are compiled once and put ahead of each file that uses them.
 *
 * Which prelude a file gets follows from the file and its flags alone, so that no result depends on what is cached. */
#ifndef WORKER_PRELUDE_H
#define WORKER_PRELUDE_H

#include "frontend/worker/parse.h"

struct prelude_plan {
    const char *text;
    GPtrArray *flags;
    bool needs_bodies; /* most likely */
};

struct prelude {
    const char *path; /* for -include-pch */
    GBytes *dependencies;
};

/* NULL if the file would gain nothing. */
const struct prelude_plan *prelude_plan(struct arena *arena, CXIndex index, const struct job *job);

/* Finds or compiles it, and notes it in the table `known`; NULL if that fails. Without the bodies of functions it is
 * several times as fast to use, but then no library template can instantiate one of the project's. */
const struct prelude *prelude_get(CXIndex index, GHashTable *known, const struct job *job,
                                  const struct prelude_plan *plan, bool has_bodies);

/* Whether the parse has errors that a prelude may have caused. */
bool has_suspect_errors(struct parse *parse);

/* Whether the bodies of the library's templates might instantiate more of the project's than the unit has. */
bool needs_library_bodies(const struct parse *parse);

/* Whether a file that was parsed without the intrinsics includes or names them, other than through OpenCL's headers. */
bool needs_intrinsics(const struct parse *parse);

#endif
