/* Rules read facts and return findings with edits. They never parse and never write.
 *
 * A rule is a file that defines a `const struct rule`, and a row `RULE(identifier)` in its folder's rules.def. */
#ifndef RULES_RULE_H
#define RULES_RULE_H

#include "edit/edit.h"
#include "model/finding.h"
#include "plan/plan.h"

/* One run of all the rules over one plan. */
struct pass {
    struct project *project;
    const struct plan *plan;
    struct arena *arena;
    const struct rule *rule; /* the one that is running */
    GPtrArray *findings;
    GHashTable *names; /* the new names that have been given out; see name_fresh */
};

extern const struct rule *const all_rules[]; /* ends with NULL */
const struct rule *rule_named(const char *name);
bool selector_is_known(const char *selector); /* it matches some rule */

/* A new finding of the running rule. Those with the same rule, place and message are shown once. */
struct finding *report(struct pass *pass, struct span at, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Gives a file these contents, creating it if need be. Does nothing if it has them, whatever its line ends. */
void edit_file(struct pass *pass, struct finding *finding, const char *path, const char *contents);

#endif
