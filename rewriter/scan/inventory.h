/* What the files of this folder share: the state of the tree on the disk, found once per run. */
#ifndef SCAN_INVENTORY_H
#define SCAN_INVENTORY_H

#include "scan/compile_command.h"
#include "scan/listing.h"
#include "scan/scan.h"

struct include {
    const char *written;
    bool is_angled;
    bool hides_system;         /* with -I, its folder would hide a header of the system from the others */
    struct scanned_file *file; /* what it most likely means; NULL outside the tree */
    const char *alias;         /* the path that it means, if no search here could find that */
    const char *folder;        /* what a compiler must search to find that, or NULL */
};

struct scanned_file {
    const char *path;
    enum file_kind kind;
    const char *fault;    /* why it cannot be read as source, or NULL */
    bool is_vendored;     /* a copy of an OpenCL header, or one of the tool's own */
    bool is_excluded;     /* known by its name alone */
    bool names_opencl;    /* by its own text */
    bool reaches_opencl;  /* by its own text or through what it includes */
    bool is_source;       /* it reaches OpenCL, or is included by a file that does */
    bool looks_like_cxx;  /* of a header whose name does not tell */
    GPtrArray *includes;  /* struct include */
    GPtrArray *includers; /* struct scanned_file */
};

enum { SIEVE_SEPARATOR = '\1' };

/* What scan_sift has been asked with one list of searches. */
struct sieve {
    const char *patterns; /* each ends in SIEVE_SEPARATOR */
    GHashTable *siftings; /* interned path -> struct sifting */
};

struct sifting {
    enum verdict verdict;
    uint64_t stamp; /* the file's settled_stamp before it was read */
};

/* What scan_find_include has been asked. */
struct sought_include {
    const char *from, *written, *path;
};

struct inventory {
    struct arena *arena;
    const struct settings *settings;
    struct listing listing;
    bool has_work;              /* some file holds a word that a rule acts on */
    GPtrArray *files;           /* struct scanned_file, by path; none when there is nothing to do or to report */
    GHashTable *by_path;        /* struct scanned_file */
    GHashTable *by_name;        /* base name -> list of struct scanned_file */
    GHashTable *by_folded_name; /* the same in lower case; filled on demand */
    GHashTable *installed;      /* names that are known to be the system's headers */
    struct database *database;
    GPtrArray *guessed_flags;     /* char *; filled on demand */
    GPtrArray *sought;            /* struct sought_include */
    GHashTable *hiding;           /* folder -> whether it has a namesake of a system header */
    GHashTable *sieves;           /* patterns -> struct sieve */
    GHashTable *skipped_contents; /* path -> GBytes; filled on demand */
};

/* Whether any of the searches finds something in a file. */
enum verdict inventory_holds(struct inventory *inventory, const char *path, const GPtrArray *searches);

/* Resolves every file's includes, and marks the files that reach OpenCL. */
void link_includes(struct inventory *inventory);

/* For an include that no search finds: sets its alias, and its file if that is in the tree. */
void resolve_portably(struct inventory *inventory, const char *from, struct include *include);

/* More shared folders are nearer; among equals, so is a file that is not excluded, and then a shallower one. */
int nearness(const char *from, const struct scanned_file *file);

/* `../common/a.h` may be relative to a searched folder too, which is then some folder beside `common`. */
const char *without_leading_dots(const char *written);

const char *include_meaning(struct inventory *inventory, const char *from, const char *written); /* a path, or NULL */

/* The file, then all that it includes however indirectly (struct scanned_file). The caller frees the list. */
GPtrArray *include_closure(struct scanned_file *file);

/* The macros (as "-DNAME") that switch the project's OpenCL code on, for files that no compile database describes. */
GPtrArray *guess_switches(struct project *project);

/* Of the commands that compile one source, the first under which the most of its OpenCL code is active. */
const struct compile_command *fullest_command(struct source *source, const struct compile_command *first);

#endif
