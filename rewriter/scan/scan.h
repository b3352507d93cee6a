/* Finds the project's files and how to compile them. */
#ifndef SCAN_SCAN_H
#define SCAN_SCAN_H

#include "frontend/frontend.h"

/* Walks the tree and prefilters it, once per run. */
struct inventory *scan_tree(struct arena *arena, const struct settings *settings);

/* Every file that is not ignored or excluded (char *, absolute, sorted), whatever its language. */
const GPtrArray *inventory_paths(const struct inventory *inventory);

/* The files that the configuration excludes, and the journals that interrupted runs left (char *, sorted). */
const GPtrArray *inventory_excluded(const struct inventory *inventory);
const GPtrArray *inventory_journals(const struct inventory *inventory);

/* What a file's name says that it is. FILE_DIALECT is Objective-C, CUDA or HIP: its tokens are read, but never parsed.
 */
enum file_kind { FILE_OTHER, FILE_C, FILE_CXX, FILE_HEADER, FILE_CXX_HEADER, FILE_KERNEL, FILE_DIALECT };
enum file_kind file_kind(const char *path);

/* Fills project->sources, and project->faults for files that concern OpenCL and cannot be read as source. */
void scan_sources(struct project *project);

/* A struct parse_request for each C and C++ file that may handle OpenCL objects: it names one or includes a header
 * that does. Such a header that nothing includes is parsed by itself. None if no rule could have work to do. */
GPtrArray *scan_hosts(struct project *project);

/* Requests for the other C and C++ files that name any of these functions (char *), which no parsed unit defines. */
GPtrArray *scan_definers(struct project *project, const GPtrArray *names);

/* The file that an #include in `from` most likely means, by the tree alone; NULL if there is none. */
const char *scan_find_include(const struct project *project, const char *from, const char *written);

#endif
