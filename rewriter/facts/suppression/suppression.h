/* What the user has asked to be left alone: by rule selection, comment, baseline or the choice of one group. */
#ifndef FACTS_SUPPRESSION_SUPPRESSION_H
#define FACTS_SUPPRESSION_SUPPRESSION_H

#include "facts/flow/sites.h"
#include "model/finding.h"
#include "model/token.h"

/* The name that selects, ignores or suppresses the migration of a site, whichever form it would take. */
#define SITE_RULE "sub-buffer"

/* Whether a word of --select, --ignore or a comment means a rule: "kept" means "kept-image", and "all" every rule. */
bool selector_matches(const char *selector, const char *rule);

#define COMMENT_MARKER "clmigrate:"

/* What a comment asks for. */
struct directions {
    char **selectors; /* NULL if it is no suppression comment; the caller frees them with g_strfreev */
    bool covers_file;
};

struct directions comment_directions(const struct token *comment);

/* Such a site is not migrated and counts as suppressed. */
bool site_is_suppressed(struct project *project, const struct site *site);

/* Such a finding is neither shown nor fixed. Asked only of findings that stand alone, and of kept sites. */
bool finding_is_suppressed(struct project *project, const struct finding *finding);

/* Whether --select or --ignore turns a rule off everywhere, so that what only it needs is not computed. */
bool rule_is_deselected(const struct settings *settings, const char *rule);

/* For an analysis that must know whether a rule will act at a place. */
bool rule_is_suppressed(struct project *project, const char *rule, struct span at);

#endif
