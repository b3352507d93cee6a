/* Rules read facts and return findings with edits. They never parse and never write.
 *
 * A rule is a file that defines a `const struct rule`, and a row `RULE(identifier)` in its folder's rules.def. */
#ifndef RULES_RULE_H
#define RULES_RULE_H

#include "edit/edit.h"
#include "plan/plan.h"

/* Notes do not count as findings. */
enum level { LEVEL_NOTE, LEVEL_WARNING, LEVEL_ERROR };

struct pass;

struct rule {
    const char *name; /* "unmap-order" */
    enum level level;
    const char *summary;              /* one line */
    const char *explanation;          /* Markdown for `explain` and the manual: what, why, before and after */
    void (*apply)(struct pass *pass); /* NULL if another rule reports under this name */
};

/* Something to tell the user. All its edits are made, or none. */
struct finding {
    const struct rule *rule;
    enum level level;
    struct span at; /* may lie in kernel text */
    const char *message, *advice;
    GPtrArray *chain; /* struct step */
    GPtrArray *edits; /* none if it is only reported */

    /* What it is part of, which is refused if its edits cannot be made. With none of them it stands alone: it can be
     * suppressed, and if its edits fail it is reported without them. */
    struct group *group;
    const struct offset *offset;   /* a new one */
    const struct binding *binding; /* a duty towards a new offset */
    const struct program *program; /* twins and support headers */

    bool is_quiet;        /* a detail of another finding's change, with no message of its own */
    bool is_about_change; /* has no edits, but speaks of this run's, so it is not asked of the result */
    struct arena *arena;
};

/* One run of all the rules over one plan. */
struct pass {
    struct project *project;
    struct plan *plan;
    struct arena *arena;
    const struct rule *rule; /* the one that is running */
    GPtrArray *findings;
    GHashTable *shared; /* for rules that work together; keyed by the address of something of their own */
};

extern const struct rule *const all_rules[]; /* ends with NULL */
const struct rule *rule_named(const char *name);

/* A new finding of the running rule. Those with the same rule, place and message are shown once. */
struct finding *report(struct pass *pass, struct span at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Texts are not copied. */
struct edit *edit_replace(struct finding *finding, struct span span, const char *text);
struct edit *edit_before(struct finding *finding, struct span span, const char *text);
struct edit *edit_after(struct finding *finding, struct span span, const char *text);
void edit_wrap(struct finding *finding, struct span span, const char *opening, const char *closing);

/* Gives a file these contents, creating it if need be. Does nothing if it has them, whatever its line ends. */
void edit_file(struct pass *pass, struct finding *finding, const char *path, const char *contents);

#endif
