/* compile_commands.json. Only the flags that change how a file parses are taken, and nothing in it is run. */
#ifndef SCAN_DATABASE_H
#define SCAN_DATABASE_H

#include "model/file_name.h"
#include "model/settings.h"

struct compile_command {
    GPtrArray *flags; /* char *: each one word, with absolute paths */
    bool is_cxx;      /* the command says so, whatever the file's name */
};

struct database {
    const char *path;
    const char *fault; /* why it is of no use, or NULL */
    unsigned fault_line;
    GHashTable *commands; /* path -> struct compile_command */
};

/* The one that the settings name, else one in the root or in a folder directly below it, else NULL. */
struct database *database_find(struct arena *arena, const struct settings *settings);

struct database *database_parse(struct arena *arena, const char *path, const char *bytes, size_t size);

/* NULL if there is no database, or the file is not in it. */
const struct compile_command *database_command(const struct database *database, const char *path);

/* The folder that a flag has searched for headers, or NULL. */
const char *flag_folder(const char *flag);

#endif
