/* The stretches of a unit that its tree does not show, and the words in them. */
#ifndef FACTS_COVERAGE_GAPS_H
#define FACTS_COVERAGE_GAPS_H

#include "facts/coverage/rivals.h"

struct gap_word {
    const struct token *token;   /* a word or a string; it may lie in a macro's definition */
    const struct token *written; /* itself, or the name of the outermost macro that brings it in */
    const struct branch *branch; /* that a parse must take in order to show it; NULL if none would */
};

struct gap {
    struct node *function; /* NULL outside the unit's functions */
    struct span at;
    const char *cause; /* a subject: "an inactive #if branch" */
    GArray *words;     /* struct gap_word */
    bool is_unordered; /* it is not a run of whole statements */
    bool names_static; /* outside functions; it then differs from one includer to the next */
};

/* Inactive branches, and uses of macros and functions that another build defines differently; in the unit's own
 * roots. Found once, and without the link. */
const GPtrArray *gaps_of_other_builds(struct project *project, const struct unit *unit);

/* What parse errors deleted. */
GPtrArray *gaps_of_errors(struct project *project, const struct unit *unit);

/* The unit's functions, variables and fields of an interned name (struct symbol), but for locals; or NULL. */
const GPtrArray *symbols_named(struct project *project, const struct unit *unit, const char *name);

/* Whether this parse, or any parse of the unit's file, has taken a branch. */
bool takes_branch(const struct unit *unit, const struct branch *branch);
bool branch_is_parsed(const struct unit *unit, const struct branch *branch);

/* Whether one parse has taken both, or no build does. */
bool branches_are_parsed_together(const struct unit *unit, const struct branch *a, const struct branch *b);

#endif
