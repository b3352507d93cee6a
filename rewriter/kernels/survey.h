/* What the steps of find_kernels share. Each step is one file; kernels.c runs them in the order of this header. */
#ifndef KERNELS_SURVEY_H
#define KERNELS_SURVEY_H

#include "kernels/literals.h"
#include "kernels/signatures.h"
#include "model/kernel.h"
#include "model/project.h"

/* OpenCL C that the project holds: a kernel text, or helpers and definitions that may be put before one. */
struct candidate {
    struct kernel_text text;
    struct source *home;           /* the real file */
    const struct literal *literal; /* NULL for a file */
    GPtrArray *signatures;
    GPtrArray *preludes;     /* struct source: what its parses had to include first */
    GPtrArray *open_options; /* interned: those whose values a host works out at run time */
    GPtrArray *open_lists;   /* the `(` of each parameter list that has more shapes than could be parsed */
    bool may_hold_kernels;
    bool follows_headers; /* see macro_headers.c */
    bool is_named;        /* a host's string names its file */
};

struct kernel_survey {
    struct project *project;
    struct arena *arena;
    struct macros *macros; /* of hosts and candidates alike */
    GPtrArray *sources;    /* every file that is read */
    GPtrArray *hosts;      /* those of them that are no kernel files */
    GPtrArray *literals;
    GHashTable *mentions;      /* short literals (a list of each) by their last path component */
    GHashTable *host_programs; /* the programs (a list) that each host source is part of */
    GPtrArray *candidates;
    GHashTable *definitions;  /* by source, the names that it defines; filled on demand */
    GHashTable *shared_files; /* interned paths; sharing.c fills it on demand */
};

/* texts.c: fills the survey, up to each candidate's source, signatures and carriers. */
void find_candidates(struct kernel_survey *survey);

struct candidate *candidate_new(struct kernel_survey *survey, struct source *home, struct source *text);
bool survey_add_source(struct kernel_survey *survey, GHashTable *known, struct source *source); /* whether it is new */

/* texts.c: find_signatures for the steps after it, with one search of each source. */
const GPtrArray *signatures_in(struct kernel_survey *survey, struct source *source);

/* macro_headers.c, for texts.c: reads the headers that define the macros which these files declare kernels with; and
 * makes them a file's first preludes. */
void find_macro_headers(struct kernel_survey *survey, const GPtrArray *files, GHashTable *known);
void put_macro_headers_first(struct kernel_survey *survey, struct candidate *file);
struct source *find_type_header(struct kernel_survey *survey, const char *name); /* for such a file; or NULL */

/* carriers.c, for texts.c: ties embedded candidates to the host's nodes. */
void find_carriers(struct kernel_survey *survey);
struct candidate *candidate_of_literal(struct kernel_survey *survey, const struct literal *literal);

/* sizes.c, for texts.c: what the host assumes about an embedded text's size. It also masks printf formats. */
void limit_embedded_sizes(struct kernel_survey *survey);

/* sizes.c: whether an array or a count grows with an embedded text, as it is written with its `sizeof`. */
bool is_sized_by_text(const struct node *room, const struct candidate *candidate);

/* instances.c, for texts.c: reads a text whose kernels are named by a function's arguments once for each call. */
void add_instances(struct kernel_survey *survey);

/* placeholders.c, for texts.c and sizes.c: the text with a mask for each placeholder; itself if it has none. */
struct source *mask_placeholders(struct kernel_survey *survey, struct source *text);
struct source *mask_conversions(struct kernel_survey *survey, struct source *format,
                                const struct node *call); /* its one printf, or NULL */
struct source *map_whole(struct kernel_survey *survey,
                         struct source *file); /* masks nothing; edits then pass the map's checks */

/* owners.c: fills each text's programs and copies. */
void find_owners(struct kernel_survey *survey);

bool makes_file_names(const struct kernel_survey *survey); /* some host does, as from "%s.cl" */

/* Whether a host source is part of any of these programs, or of none at all. */
bool serves_programs(const struct kernel_survey *survey, const struct source *host, const GPtrArray *programs);

/* loaders.c: what the hosts' ways of reading files ask of those. */
void read_loaders(struct kernel_survey *survey);
struct embedding *limits_of(struct kernel_survey *survey, struct candidate *candidate); /* a file gets a map for them */
bool is_tight(int64_t room, int64_t needed); /* a text fits, and a migrated one might not */

/* handling.c: what else they do with a text on its way to the driver. */
void read_handling(struct kernel_survey *survey);

/* parsing.c: fills each text's units. */
void parse_candidates(struct kernel_survey *survey);

/* renaming.c: whether a kernel's name depends on an option or a replacement whose value is not known. */
bool is_named_at_run_time(const struct candidate *candidate, const struct node *function);

/* catalog.c: fills project->kernel_texts and project->kernels. */
void list_kernels(struct kernel_survey *survey);

/* pairs.c, for catalog.c: finds a kernel's `_raw`/`_offset` pairs, and then the ties between all parameters. */
void find_pairs(struct kernel *kernel);
void tie_parameters(struct kernel_survey *survey);

#endif
