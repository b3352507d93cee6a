/* Asks git what it knows of a work tree. Nothing that the tree's configuration names is run, and nothing is fetched. */
#ifndef SCAN_GIT_H
#define SCAN_GIT_H

#include "model/arena.h"

enum git_state {
    GIT_TRACKED,
    GIT_SKIPPED, /* tracked, and git does not expect it on the disk: outside a sparse checkout */
    GIT_UNTRACKED,
    GIT_UNREADABLE, /* a folder */
};

/* A file, a link, a submodule or a nested repository. */
struct git_file {
    const char *path; /* absolute */
    enum git_state state;
    const char *object; /* its contents' name, if it is a skipped file */
};

bool git_is_top(const char *folder); /* of a work tree */

/* Whether that work tree is a second checkout of some repository, made by `git worktree add`. */
bool git_is_second_checkout(const char *top);

/* All that git tracks or does not ignore (struct git_file). NULL if git fails, with its complaint in `*fault`. */
GPtrArray *git_list(struct arena *arena, const char *top, const char **fault);

/* Whether git ignores a folder, and tracks nothing in it. */
bool git_ignores(const char *top, const char *folder);

/* The top of the work tree that has this one as a submodule, or NULL. */
const char *git_superproject(struct arena *arena, const char *top);

/* Adds path -> GBytes to the table for each of these struct git_file whose contents git has, up to `most` bytes. */
void git_read(struct arena *arena, const char *top, const GPtrArray *files, size_t most, GHashTable *contents);

#endif
