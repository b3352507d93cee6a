/* Each file is asked once for all its frames, and each place keeps the innermost line that is the program's own. */
#include "command/locations.h"

#include "command/lines.h"
#include "track/state.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    Location *location;
    int depth, *best_depth; /* of this frame, and of the one that the location has come from so far */
} Query;

static bool is_own_code(const char *file)
{
    const char *name = basename(file);
    return !strstr(file, "/CL/") && !strstr(file, "/include/c++/") &&
           strncmp(file, "/usr/include/", strlen("/usr/include/")) != 0 &&
           strncmp(name, "clmigrate_view", strlen("clmigrate_view")) != 0;
}

static const char *relative(const char *file)
{
    char here[PATH_MAX];
    size_t length = getcwd(here, sizeof here) ? strlen(here) : 0;
    if (length && !strncmp(file, here, length) && file[length] == '/')
        file += length + 1;
    return strncmp(file, "./", 2) ? file : file + 2;
}

static bool take_line(void *queries, size_t index, const char *file, unsigned line)
{
    const Query *query = &((const Query *)queries)[index];
    Location *location = query->location;
    if (query->depth >= *query->best_depth)
        return true;
    if (!line || !is_own_code(file))
        return false;
    snprintf(location->file, sizeof location->file, "%.*s", (int)sizeof location->file - 1, relative(file));
    location->line = line;
    *query->best_depth = query->depth;
    return true;
}

static void locate_in_module(const char *path, uint64_t module, const Lookup *lookups, size_t count, int *depths)
{
    Query *queries = allocate(count * SITE_DEPTH * sizeof *queries);
    uint64_t *addresses = allocate(count * SITE_DEPTH * sizeof *addresses);
    LineSearch search = {addresses, 0, take_line, queries};
    for (size_t i = 0; i < count; i++)
        for (int depth = 0; depth < depths[i] && lookups[i].place->frames[depth].address; depth++)
            if (lookups[i].place->frames[depth].module == module) {
                addresses[search.count] = lookups[i].place->frames[depth].address;
                queries[search.count++] = (Query){lookups[i].location, depth, &depths[i]};
            }
    if (search.count)
        lines_search(path, &search);
    free(addresses);
    free(queries);
}

void locate(const Journal *journal, const Lookup *lookups, size_t count)
{
    int *depths = allocate(count * sizeof *depths);
    for (size_t i = 0; i < count; i++) {
        uint64_t module = lookups[i].place->frames[0].module, address = lookups[i].place->frames[0].address;
        Location *location = lookups[i].location;
        depths[i] = SITE_DEPTH;
        *location = (Location){0};
        if (address && module < journal->module_count)
            snprintf(location->file, sizeof location->file, "%s+0x%" PRIx64, basename(journal->modules[module]),
                     address);
    }
    for (uint32_t module = 0; module < journal->module_count; module++)
        if (strncmp(basename(journal->modules[module]), "libc.so", strlen("libc.so")) != 0)
            locate_in_module(journal->modules[module], module, lookups, count, depths);
    free(depths);
}
