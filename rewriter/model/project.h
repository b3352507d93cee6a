/* One analysis of one state of the files. Each phase fills its part and changes no other. */
#ifndef MODEL_PROJECT_H
#define MODEL_PROJECT_H

#include "model/node.h"
#include "model/settings.h"

/* Units that are linked together: a `main` and what it reaches, or a library. */
struct program {
    GPtrArray *units;
    struct node *main; /* NULL in a library */
};

/* A file or text that could not be read or parsed at all. */
struct input_fault {
    struct span at;
    const char *cause;
};

struct project {
    struct arena *arena;
    const struct settings *settings;
    struct overlay *overlay;

    /* scan */
    struct inventory *inventory; /* every file's path; shared by the analyses of one run */
    GPtrArray *sources;          /* the C, C++ and OpenCL C files that concern OpenCL, by path; without vendored
                                    OpenCL headers and the tool's own generated headers */
    GPtrArray *faults;           /* struct input_fault; any phase may add one */

    GPtrArray *hosts; /* struct unit, by path */

    /* analysis/link */
    GPtrArray *programs;
    struct link *link;

    /* analysis/kernels */
    GPtrArray *kernel_texts, *kernels;

    /* analysis/flow */
    struct flow *flow;
    GPtrArray *sites, *bindings;

    struct alignment *alignment; /* analysis/alignment */
    struct ordering *ordering;   /* analysis/order */
    GHashTable *controls;        /* analysis/control; filled on demand */
};

/* One link in a chain of reasons. */
struct step {
    struct span at;
    const char *text;
};

void chain_add(struct arena *arena, GPtrArray *chain, struct span at, const char *text);
void project_fault(struct project *project, struct span at, const char *cause);

/* A line for --verbose: what was found, and why. */
void project_explain(const struct project *project, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
