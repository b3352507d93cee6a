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
    GHashTable *files;          /* CXFile -> struct parsed_file */
    GPtrArray *read_files;      /* the same, in order */
    GPtrArray *searches;        /* struct header_search */
    GPtrArray *generic_classes; /* names: the project's class templates, and classes with member templates */
    GHashTable *exported;       /* struct symbol: functions that this unit defines for others to link to */
    GHashTable *prelude_macros; /* interned name -> struct clang_macro; NULL if the parse has no prelude */
    GHashTable *macros;         /* interned name -> struct clang_macro, the latest definition */
    GHashTable *macros_by_place;
    unsigned clock; /* counts macro definitions */
    unsigned expansion_steps;
};

struct parsed_file {
    CXFile handle;
    const char *name, *path; /* as it was opened, and with links resolved */
    struct source *source;   /* NULL unless it is one of the project's */
    unsigned inclusions;     /* how often it was read */
    GPtrArray *streams;      /* struct stream, at most one for each time */
};

/* An #include, in any file. */
struct header_search {
    const struct parsed_file *includer;
    const char *written;
};

/* Parses the job's file. On failure `translation` is NULL and the unit says why. */
struct parse *parse_job(struct arena *arena, CXIndex index, const struct job *job, const char *const *more_flags,
                        unsigned options);
void limit_cpu_time(unsigned seconds); /* from now; then SIGPROF ends the worker */

/* A path at which the bytes can be read until the arena is freed. */
const char *memory_file(struct arena *arena, const char *bytes, size_t size);

const char *header_map(struct arena *arena, const GPtrArray *aliases); /* such a file, from ALIAS_FLAG's operands */

/* The value of the flag at `*index`, joined to it or after it, if it is this option or any that names an include
 * folder; else NULL. Leaves the index at the last word that was taken. */
const char *flag_value(const GPtrArray *flags, unsigned *index, const char *option);
const char *flag_folder(const GPtrArray *flags, unsigned *index);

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

void add_dependencies(struct parse *parse, GByteArray *dependencies); /* after read_records */

#endif
