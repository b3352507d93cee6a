/* One analysis of one state of the files. Each phase fills its part and changes no other. */
#ifndef MODEL_PROJECT_H
#define MODEL_PROJECT_H

#include "model/answer.h"
#include "model/node.h"
#include "model/obstacle.h"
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
    struct frontend *frontend; /* shared by the analyses of one run */

    /* scan */
    struct inventory *inventory; /* every file's path; shared by the analyses of one run */
    GPtrArray *sources;          /* the C, C++ and OpenCL C files that concern OpenCL, by path; without vendored
                                    OpenCL headers and the tool's own generated headers */
    GPtrArray *faults;           /* struct input_fault; any phase may add one */

    GPtrArray *hosts; /* struct unit, by path */

    /* facts/link */
    GPtrArray *programs;
    struct link *link;
    GHashTable *unseen_words; /* facts/coverage */

    /* kernels */
    GPtrArray *kernel_texts, *kernels;
    struct arena *kernel_trees; /* of the texts' units, which each search for kernels replaces */

    /* facts/flow */
    struct flow *flow;
    GPtrArray *sites, *bindings;

    GHashTable *controls;  /* facts/control; filled on demand */
    GHashTable *memory;    /* see project_memo */
    struct arena *scratch; /* see project_forget */
};

/* Names one remembered answer. `question` is the address of something that belongs to whoever asks. */
struct memo_key {
    const void *question, *first, *second;
    int64_t number;
};

/* Where an answer that is found on demand is kept; it holds NULL at first. */
void **project_memo(struct project *project, struct memo_key key);
int64_t list_stamp(const GPtrArray *list); /* a key's number, for a question about a list's contents */
GHashTable *memo_table_new(void);          /* a set of anything that starts with a struct memo_key */

/* For when the trees have changed: drops those answers, and frees what was taken from project_scratch. */
void project_forget(struct project *project);
struct arena *project_scratch(struct project *project);

void project_fault(struct project *project, struct span at, const char *cause);

/* A line for --verbose: what was found, and why. */
void project_explain(const struct project *project, const char *format, ...) G_GNUC_PRINTF(2, 3);
void project_note(const struct settings *settings, const char *format, ...) G_GNUC_PRINTF(2, 3); /* in every round */

#endif
