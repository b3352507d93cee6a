/* What the command line and .clmigrate.yaml ask for. */
#ifndef MODEL_SETTINGS_H
#define MODEL_SETTINGS_H

#include "model/source.h"

#define CONFIGURATION_NAME ".clmigrate.yaml"

/* What a write leaves in the tree while it is under way; see edit/write.h. */
#define PREPARING_NAME ".clmigrate-preparing"
#define JOURNAL_NAME ".clmigrate-journal"

enum form_choice { CHOOSE_AUTO, CHOOSE_DIRECT, CHOOSE_VIEW, CHOOSE_GUARDED };
enum barrier_choice { BARRIERS_ALWAYS, BARRIERS_NEEDED, BARRIERS_NEVER };
enum vector_choice { VECTORS_FAST, VECTORS_VLOAD };
enum access_choice { ACCESSES_OFFSETS, ACCESSES_ALL };

/* A user's PCRE2 pattern, which must match a whole name. */
struct pattern;
struct pattern *pattern_new(struct arena *arena, const char *text, const char **error); /* NULL if it is not valid */
bool pattern_matches(const struct pattern *pattern, const char *name);

/* Names kernel parameters: to declare their alignment, to give them offsets whatever the host does, or to pair them
 * with offsets that they have. */
struct parameter_setting {
    struct pattern *kernel, *parameter;
    bool names_parameter;   /* else `parameter` matches any */
    struct pattern *offset; /* NULL unless it pairs */
    uint32_t alignment;
    uint32_t unit; /* bytes per step of that offset */
};

bool parameter_setting_names(const struct parameter_setting *setting, const char *kernel, const char *parameter);

/* A function whose source is not seen and that behaves like an OpenCL call. */
struct wrapper_setting {
    struct pattern *function;
    const char *like;  /* "clSetKernelArg" */
    const char *roles; /* as in model/known_call.h */
};

/* A function that takes a buffer together with an offset into it. */
struct library_setting {
    struct pattern *function;
    unsigned buffer, offset; /* argument positions, from 0 */
    uint32_t unit;           /* bytes per step of the offset */
};

/* A line that --only names. */
struct chosen_line {
    const char *path;
    unsigned line;
};

struct settings {
    const char *root; /* the project's folder; paths here are absolute, with links resolved */
    GPtrArray *paths; /* only files at or below these are written */
    const char *database_folder, *support_folder;         /* NULL unless given */
    GPtrArray *host_flags, *kernel_flags;                 /* char *: "-I/path", "-DNAME=1" */
    GPtrArray *alignments, *forced_offsets, *own_offsets; /* struct parameter_setting */
    GPtrArray *wrappers, *libraries;
    enum form_choice form;
    enum barrier_choice barriers;
    enum vector_choice vectors;
    enum access_choice accesses;
    unsigned budget; /* percent; see settings_budget */
    unsigned jobs;
    bool use_cache, verbose, show_progress;

    /* What only the scan reads. */
    const char *repository;     /* the top of the git work tree around the root, or NULL */
    const GPtrArray *git_files; /* struct git_file; NULL unless the root is part of that work tree */
    GHashTable *tracked;        /* the paths that git tracks; NULL likewise */
    bool is_tracked_only;       /* as in a hook: no other file is analysed or written */
    bool reads_whole_root;      /* false when nothing marks a project, so that only the given paths are read */
    bool lists_kernels;         /* parse even when no rule has work to do */
    const struct ignore_list *excludes;
    const struct ignore_list *vouched;         /* files that need not hold a signature back; for proofs/gate */
    GPtrArray *selected_rules, *ignored_rules; /* char *: a rule's name, or the words that it starts with */
    GPtrArray *chosen_lines;                   /* struct chosen_line; none means everything */
    GHashTable *baseline;                      /* the fingerprints of accepted findings */
};

/* The defaults, with empty lists and no root. */
struct settings *settings_new(struct arena *arena);

/* How many steps, levels or items an analysis may spend on one question, given its usual number; at least 1. Past that
 * its answer is unknown. No question draws on another's budget, so unrelated code cannot change a verdict. */
unsigned settings_budget(const struct settings *settings, unsigned usual);

bool settings_excludes(const struct settings *settings, const char *path);

bool settings_tracks(const struct settings *settings, const char *path); /* git has it, or a submodule around it */

/* Whether a file is left out because git does not track it. The generated headers never are. */
bool settings_passes_over(const struct settings *settings, const char *path);

/* Why a file may not be written. */
struct write_bar {
    const char *reason; /* what follows "FILE, which": "is in a submodule"; NULL if it may be */
    const char *advice; /* NULL if it only lies outside the paths */
};

struct write_bar settings_write_bar(const struct settings *settings, const char *path);
bool settings_may_write(const struct settings *settings, const char *path);

#endif
