/* Finds the project's files and how to compile them. */
#ifndef SCAN_SCAN_H
#define SCAN_SCAN_H

#include "frontend/frontend.h"

/* Walks the tree and prefilters it, once per run. */
struct inventory *scan_tree(struct arena *arena, const struct settings *settings);

bool inventory_has_work(const struct inventory *inventory); /* some file holds a word that a rule acts on */

/* All that the inventory has told so far, as a floating value; and whether a later one would tell the same. */
GVariant *inventory_evidence(const struct inventory *inventory);
bool inventory_bears_out(struct inventory *inventory, GVariant *evidence);

/* Every file that is not ignored or excluded (char *, absolute, sorted), whatever its language. */
const GPtrArray *inventory_paths(const struct inventory *inventory);

enum outside_cause {
    OUTSIDE_NOT,
    OUTSIDE_EXCLUDED,
    OUTSIDE_UNTRACKED, /* in a hook */
    OUTSIDE_SPARSE,    /* not on the disk; scan_sift has it from git */
    OUTSIDE_LINKED,
    OUTSIDE_AROUND, /* the project is a submodule, or has its own configuration in a larger work tree */
};

/* A file that may depend on the project, and is neither analysed nor written. Submodules and sub-projects inside the
 * project are not among them: those are analysed, and settings_write_bar says why they are not written. */
struct outside_file {
    const char *path; /* or a linked folder with too many files to list */
    enum outside_cause cause;
};

const GPtrArray *inventory_outside(const struct inventory *inventory); /* by path */
const char *outside_reason(enum outside_cause cause);                  /* "is outside the sparse checkout" */

/* The files (struct source) among these paths (char *) in which any of the searches (struct search) finds something.
 * Those that cannot be searched are added to `unread`, unless that is NULL. This is the one way to look through files
 * that are not sources, because a stored result must know what it depends on. */
GPtrArray *scan_sift(struct project *project, const GPtrArray *paths, const GPtrArray *searches, GPtrArray *unread);

/* The journals that interrupted runs left (char *, sorted). */
const GPtrArray *inventory_journals(const struct inventory *inventory);

/* What a file's name says that it is. FILE_DIALECT is Objective-C, CUDA or HIP: its tokens are read, but never parsed.
 */
enum file_kind { FILE_OTHER, FILE_C, FILE_CXX, FILE_HEADER, FILE_CXX_HEADER, FILE_KERNEL, FILE_DIALECT };
enum file_kind file_kind(const char *path);

/* Whether its name says that it is code which is not rewritten: another language, a dialect, or a template of C. */
bool is_other_language(const char *path);

/* Where hosts in other languages create sub-buffers (struct span). */
const GPtrArray *scan_foreign_sites(struct project *project);

/* Fills project->sources, and project->faults for files that concern OpenCL and cannot be read as source. */
void scan_sources(struct project *project);

/* A struct parse_request for each C and C++ file that may handle OpenCL objects: it names one or includes a header
 * that does. Such a header that nothing includes is parsed by itself. None if no rule could have work to do. */
GPtrArray *scan_hosts(struct project *project);

/* Whether the database builds a host for a target, such as -m32, on which some types have other sizes than here. */
bool scan_has_other_sizes(const struct project *project, const struct unit *unit);

/* A request for each entry that the compile database has for a host's file, but for the one that gave its unit. */
GPtrArray *scan_other_builds(struct project *project, const struct unit *unit);

/* Requests for the other C and C++ files that name any of these functions (char *), which no parsed unit defines. */
GPtrArray *scan_definers(struct project *project, const GPtrArray *names);

/* Whether a build file or the database may put a file in a library. It is unknown if no build file lies above it. */
enum verdict scan_builds_as_library(struct project *project, const char *path);

/* The file that an #include in `from` most likely means, by the tree alone; NULL if there is none. */
const char *scan_find_include(const struct project *project, const char *from, const char *written);

#endif
