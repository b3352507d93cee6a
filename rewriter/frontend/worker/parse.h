/* One file that libclang has parsed, and how its files and locations become the model's sources and spans. */
#ifndef WORKER_PARSE_H
#define WORKER_PARSE_H

#include "frontend/job.h"

#include <clang-c/Index.h>

struct parse {
    struct arena *arena;
    const struct job *job;
    CXTranslationUnit translation;
    struct unit *unit;
    GHashTable *files;  /* CXFile -> struct parsed_file */
    GHashTable *macros; /* interned name -> struct macro, the latest definition */
    GHashTable *macros_by_place;
    unsigned clock; /* counts macro definitions */
    unsigned expansion_steps;
};

struct parsed_file {
    const char *path;
    struct source *source; /* NULL unless it is one of the project's */
    unsigned inclusions;   /* how often it was read */
    GPtrArray *streams;    /* struct stream, at most one for each time */
};

/* Parses the job's file. On failure `translation` is NULL and the unit says why. */
struct parse *parse_job(struct arena *arena, CXIndex index, const struct job *job);

struct parsed_file *parsed_file(struct parse *parse, CXFile file); /* NULL for no file */

/* An empty span where the location is in plain text: the outermost invocation, if a macro made it. */
struct span location_expanded(struct parse *parse, CXSourceLocation location);
struct span location_token(struct parse *parse, CXSourceLocation location); /* the token that spells it */
struct span range_in_file(struct parse *parse, CXSourceRange range);
bool cursor_in_project(struct parse *parse, CXCursor cursor);

const char *intern_string(CXString string); /* and disposes of it */

/* Fills the unit's macro uses, inclusions, skipped ranges and diagnostics. Returns the top-level declarations
 * (CXCursor) in the project's files; the caller frees them. */
GArray *read_records(struct parse *parse);

#endif
