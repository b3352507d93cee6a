/* Lists the project's files by name, without opening them. */
#ifndef SCAN_WALK_H
#define SCAN_WALK_H

#include "model/file_name.h"
#include "model/settings.h"

/* Each holds absolute paths (char *) with links resolved, sorted. */
struct listing {
    GPtrArray *files;
    GPtrArray *excluded;   /* by the configuration */
    GPtrArray *journals;   /* of interrupted writes */
    GPtrArray *unreadable; /* folders */
};

struct listing walk_project(struct arena *arena, const struct settings *settings);

#endif
