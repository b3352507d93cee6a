/* What a run tells the user, in each format. Formats read an outcome and append to a string; they print nothing. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "model/file_name.h"
#include "report/migration.h"

/* A finding, placed in real files. Once the changes are written, places are those of the files as they are now. */
struct message {
    const struct finding *finding;
    struct span at;
    GPtrArray *chain; /* struct step */
    bool is_fixed;    /* the changes deal with it */
};

struct outcome {
    struct arena *arena;
    const struct settings *settings;
    const struct migration *migration;
    GPtrArray *messages; /* struct message, by place */
    const char *base;    /* the folder that patches and machine-read paths are relative to */
    bool is_written;
    unsigned remaining; /* findings that the changes do not fix; notes do not count */
    unsigned elsewhere; /* findings that have nothing to do with the given paths, and get no message */
};

struct outcome *outcome_new(struct arena *arena, const struct migration *migration, bool is_written);

/* The same messages, most urgent first: kept sites, the others that remain, those that are fixed, then notes. */
GPtrArray *outcome_by_urgency(const struct outcome *outcome);

struct span outcome_place(const struct outcome *outcome, struct span span); /* as a message would have it */
const char *outcome_path(const struct outcome *outcome, const struct source *source);
const char *outcome_summary(const struct outcome *outcome); /* "2 sites migrated, 1 kept, ..." */

/* The kernels that get new offsets (struct kernel), in the plan's order. */
GPtrArray *outcome_kernels(const struct outcome *outcome);

/* Whether a driver can refuse a site's origin. */
enum origin_risk { ORIGIN_ZERO, ORIGIN_ALIGNED, ORIGIN_ANY };
enum origin_risk origin_risk(const struct outcome *outcome, const struct site *site);
const char *origin_risk_text(enum origin_risk risk);               /* a predicate: "may be refused" */
const struct site *site_of_finding(const struct finding *finding); /* that it is placed at, or NULL */

const char *level_name(enum level level);
const char *group_form_name(const struct group *group); /* direct, view, kept or suppressed */

struct text_style {
    bool has_colour;
    bool is_quiet;    /* a line for each finding, and nothing else */
    bool shows_fixed; /* also the findings that the changes deal with */
    bool lists_all;   /* every message by itself, and not by cause */
    bool counts_rules;
};

void report_text(GString *out, const struct outcome *outcome, struct text_style style);
void report_patch(GString *out, const struct outcome *outcome, bool has_colour);
void report_json(GString *out, const struct outcome *outcome);
void report_sarif(GString *out, const struct outcome *outcome);
void report_github(GString *out, const struct outcome *outcome);
void report_markdown(GString *out, const struct outcome *outcome);

/* `clmigrate abi`: the kernels under the given paths, as they are. */
void report_abi(GString *out, struct project *project);

#endif
