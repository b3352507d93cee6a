/* compile_commands.json. Only the flags that change how a file parses are taken, and nothing in it is run. */
#ifndef SCAN_DATABASE_H
#define SCAN_DATABASE_H

#include "model/file_name.h"
#include "model/settings.h"
#include "scan/compile_command.h"

struct database {
    const char *path;
    const char *fault; /* why some or all of it is of no use, or NULL */
    unsigned fault_line;
    const char *first_file; /* as its first entry spells it */
    GHashTable *commands;   /* path -> struct compile_command */
};

/* The one that the settings name, else one in the root or in a folder directly below it, else NULL. */
struct database *database_find(struct arena *arena, const struct settings *settings);

struct database *database_parse(struct arena *arena, const char *path, const char *bytes, size_t size);

/* NULL if there is no database, or the file is not in it. */
const struct compile_command *database_command(const struct database *database, const char *path);

#endif
