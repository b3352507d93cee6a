/* The files that a program may be built from, and the headers through which they get OpenCL. */
#ifndef PROOFS_VIEW_PROGRAM_FILES_H
#define PROOFS_VIEW_PROGRAM_FILES_H

#include "model/directive.h"
#include "model/project.h"

/* In any configuration, by path: struct source. */
const GPtrArray *program_files(struct project *project, const struct program *program);

/* Whether those files declare a function or a class of this name, or call one without a qualifier. */
bool program_declares(struct project *project, const struct program *program, const char *name);

enum api { API_C = 1, API_BINDINGS = 2 };

/* What an #include may bring in, in any configuration: a set of enum api. */
unsigned apis_included(struct project *project, const struct directive *inclusion);

/* A header that brings in an API and that some files all include in every build, so that it may as well come earlier.
 */
struct gateway {
    const struct source *header; /* one of the project's, with an include guard */
    const char *written;         /* else OpenCL's own, which each file includes itself; else there is none */
};

struct gateway common_gateway(struct project *project, const GPtrArray *sources, enum api api);

#endif
