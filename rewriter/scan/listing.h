/* Lists the project's files by name, without opening them. */
#ifndef SCAN_LISTING_H
#define SCAN_LISTING_H

#include "model/file_name.h"
#include "model/settings.h"

/* Paths are absolute, with links resolved, and sorted. */
struct listing {
    GPtrArray *files;      /* char * */
    GPtrArray *outside;    /* struct outside_file */
    GPtrArray *journals;   /* char *: of interrupted writes */
    GPtrArray *unreadable; /* char *: folders */
    GPtrArray *links;      /* char *: the folders that links lead to */
    GPtrArray *skipped;    /* struct git_file: the project's that are outside its sparse checkout */
};

struct listing list_project(struct arena *arena, const struct settings *settings);

/* Adds to `outside` what lies behind the links and around the project. Only a tree with work in it is worth that. */
void list_surroundings(struct arena *arena, const struct settings *settings, struct listing *listing);

#endif
